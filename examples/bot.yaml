# A chat bot for Telegram and QQ. Delete the channel that you do not use, then:  hookline apply bot.yaml
connections:
  - name: model
    kind: openai
    baseUrl: ${MODEL_URL:-https://api.openai.com/v1}
    apiKey: ${MODEL_KEY}

agents:
  - name: companion
    connection: model
    model: ${MODEL}
    instructions: >-
      You take part in a chat. Answer the last message, using what was said before it.
      Be brief, write plain text, and use the language of the question.

hooks:
  # In a group, the bot listens in silence until it is mentioned or given a command.
  - name: speak-when-asked
    kind: whitelist
    events: [message.receive]
    config:
      users: [] # empty: everyone is answered
      groups: [] # empty: every group

commands:
  - name: whoami
    aliases: [start]
    description: Show your id.
    kind: text
    config:
      text: 'Your id is {{userId}}. Send /help for the commands.'

  - name: notice
    description: Have the bot post a notice.
    usage: <text>
    level: group_admin
    kind: text
    config:
      text: 'Notice: {{text}}'

channels:
  - name: telegram
    kind: telegram
    agent: companion
    owners: [] # your id, from /whoami
    toolsFor: listed # tools with side effects are for owners, admins and the whitelist's users; or: everyone
    config:
      token: ${TELEGRAM_TOKEN}
      baseUrl: ${TELEGRAM_URL:-https://api.telegram.org}

  - name: qq
    kind: onebot
    agent: companion
    owners: [] # your QQ number
    toolsFor: listed
    config:
      accessToken: ${QQ_TOKEN}
