name: an anonymous caller books, asks a question on the way and corrects the day
steps:
  - say: I'd like an appointment on 4 March 2041
  - expect_facts: [{kind: act_held, cause: identity}, value_needed]
  - say: Ada Lovelace
  - say: 10 December 1985
  - expect_active: [booking]
  - say: when are you open?
  - expect_facts: [{kind: knowledge, source_id: opening_hours}, value_needed]
  - say: 9:30 am
  - say: actually make it 5 March 2041
  - expect_facts: [act_awaiting_confirmation, {kind: proposed_change, field: day, after: "2041-03-05"}]
  - click: confirm
  - expect_record: {workflow: appointment, id: new, fields: {day: "2041-03-05", time: "09:30:00"}}
  - expect_complete
  - click: confirm
  - expect_facts: [{kind: interaction_already_answered, progress: done}]
