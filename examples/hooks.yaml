# See what would change:  hookline apply examples/hooks.yaml --dry-run
hooks:
  - name: no-force-push
    kind: rule
    events: [tool.pre_execute]
    filter: data.toolInput.command.contains("git push --force")
    config:
      verdict: block
      reason: Force pushes are not allowed.

  - name: mask-card-numbers
    kind: rule
    events: ['message.*']
    config:
      redact:
        - preset: card
          replacement: '[card]'

  - name: audit
    kind: http
    events: ['*']
    verdicts: [allow, mute, block]
    config:
      url: ${AUDIT_URL:-http://127.0.0.1:4666}
