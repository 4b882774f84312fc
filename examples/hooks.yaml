# See what would change:  hookline apply examples/hooks.yaml --dry-run
hooks:
  - name: no-force-push
    kind: rule
    events: [tool.pre_execute]
    # A command comes as text or as a list of words.
    filter: >-
      [data.toolInput.command, data.toolInput.cmd].exists(command,
      (type(command) == list ? command : [command])
      .filter(word, type(word) == string).join(" ").contains("git push --force"))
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
