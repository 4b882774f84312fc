# Whatever these two do not allow is denied. The services never call each other.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: hookline
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: hookline
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              hookline/scraper: 'true'
      ports:
        - port: http
  egress:
    # DNS, PostgreSQL and Redis, wherever they are. Narrow this with `to` once you know.
    - ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
        - { port: 5432, protocol: TCP }
        - { port: 6379, protocol: TCP }
    # Hooks, models and chat platforms. Add what HOOKLINE_ALLOW_NETWORKS and HOOKLINE_PROXY name, and a collector
    # of traces.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock:
            cidr: 2000::/3
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: hookline-api
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: hookline
      app.kubernetes.io/component: api
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              hookline/caller: 'true'
      ports:
        - port: http
