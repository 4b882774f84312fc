# For the cluster's default controller. Any controller must pass WebSockets, leave streams unbuffered, take bodies of
# 8 MiB and wait 600 s for an answer. The annotations say so to those that read ingress-nginx's.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: hookline
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 33m
    nginx.ingress.kubernetes.io/proxy-buffering: 'off'
    nginx.ingress.kubernetes.io/proxy-read-timeout: '600'
    nginx.ingress.kubernetes.io/proxy-send-timeout: '600'
spec:
  tls:
    - hosts: [hookline.example.com]
      secretName: hookline-tls
  rules:
    - host: hookline.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: hookline
                port:
                  name: http
