# A spec says what a prompt is for. The factory writes the prompt, tests it and grades it.
id: operations/meeting-actions
title: Meeting actions
department: operations  # any word
description: Turn meeting notes into a list of who will do what.
inputs:
  - {name: notes, type: string, description: The notes as they were typed}
  - {name: team, type: string, description: The team that met, required: false}
outputs:
  - name: actions
    type: array
    description: What was agreed
    fields:
      - {name: task, type: string, description: One concrete task}
      - {name: owner, type: string, description: Who took it on, required: false}
      - {name: urgency, type: string, description: How soon it is needed, enum: [now, this_week, later]}
criteria:
  - Every action was agreed in the notes, and none that was agreed is missing.
  - An owner is given only when the notes name one.

# To test a prompt that you already have, give it here. Only {{name}} is special.
# system: You take minutes for Acme.
# template: "List the agreed actions in these notes: {{notes}}"

# With three or more cases of your own, none are synthesized. They may also be in a file: `cases: cases.csv`.
# cases:
#   - input: {notes: "Finance will send the forecast by Friday."}
#     checks: [{type: icontains, value: forecast}]
