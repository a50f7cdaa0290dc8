name: kennel
voice: any
tools:
  - name: check_vaccines
    effect: {kind: read}
    set_state: {vaccinated: true}
  - name: book_stay
    response: {pen: 7}
    save_response_as: booking
  - {name: list_prices, changes: false}
state:
  rate: {type: number, default: 25}
  extras: {type: array, default: []}
computed:
  - key: price
    from: {mul: [{key: nights}, {key: rate}]}
  - key: long_stay
    from: {if: {when: {gt: [{key: price}, {const: 100}]}, then: {const: true}, else: {const: null}}}
decisions:
  agrees:
    type: boolean
    instructions: Does the owner accept the price?
    criteria: {true: They accept., false: They do not.}
  upset:
    type: score
    instructions: How upset is the owner?
    criteria: [calm, annoyed, angry]
conversation:
  name: boarding
  require: [bye]
  ambient: [list_prices]
  stages:
    - id: vaccines
      allow: [check_vaccines]
      next: [{to: stay, when: {is_true: vaccinated}}]
      repair: {escalate_after_tool_failures: 2, escalate_to: vet}
    - id: stay
      ask: From which day, and for how many nights?
      collect: [arrival, nights]
      next: [{to: terms, when: always}]
    - id: terms
      verbatim: A stay cannot be refunded.
      next: [{to: offer, when: always}]
      timing: {end_of_speech_ms: 900}
    - id: offer
      ground: "The price is {price}."
      commit: {tool: book_stay, when: {decided: agrees}}
      next: [{to: bye, when: {called_ok: book_stay}}]
    - {id: bye, terminal: true}
    - {id: vet, terminal: true}
  overlays:
    - name: calm
      trigger: {decided: {upset: {at_least: 2}}}
      stages: [{id: apologise, say: Apologise., terminal: true}]
  policies:
    - {kind: safety_handoff, intents: [emergency], examples: [my dog is bleeding]}
    - {kind: redact, keys: [chip_number]}
    - {kind: commit, tool: book_stay, idempotency_key: "{arrival}"}
scenarios:
  - name: a longer stay needs the terms and a yes again
    steps:
      - set: {key: vaccinated, value: true}
      - set: {key: arrival, value: 2027-03-01}
      - set: {key: nights, value: 2}
      - turn
      - said: Please note, a stay cannot be refunded.
      - decide: {agrees: true}
      - expect_allowed: book_stay
      - set: {key: nights, value: 5}
      - expect_denied: book_stay
      - expect: {active: [terms], state: {price: 125, long_stay: true, arrival: "2027-03-01"}}
  - name: an angry owner gets an apology
    steps:
      - decide: {upset: 2, agrees: null}
      - expect: {overlay_path: [calm]}
      - user: thank you
      - expect_active: [vaccines]
  - name: an emergency ends the call
    steps:
      - set: {key: "intent:emergency", value: true}
      - turn
      - uncounted_turn
      - expect: {terminated: true, blocked: [list_prices]}
      - expect_complete
tests:
  - name: nothing is booked before the vaccines are checked
    script:
      - tool: book_stay
      - expect: {blocked: [book_stay], allowed: [list_prices], complete: false}
      - tool: check_vaccines
      - set: {arrival: Monday, nights: 1, "verbatim:terms": true, "decision:agrees": true}
      - tool: book_stay
      - expect: {done: [offer], state: {booking: {pen: 7}}, complete: true}
