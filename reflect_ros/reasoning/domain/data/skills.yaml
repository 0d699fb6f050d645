# What each skill needs and does. docs/skills.md explains the fields.
# In a wording, (a|b) is a choice and [a] may be left out. Corrections use the first wording.
skills:
  pick_up:
    args: [object]
    wordings:
      - pick up {object}
      - (pick|lift|scoop) {object} up [(from|off) {_}]
      - pull {object} (from|off) {_}
      - (take|lift|get|pull) {object} out [(of|from) {_}]
      - (pick up|take out|lift up|take hold of|pick|grab|grasp|grip|take|lift|get|fetch|retrieve|collect|remove|unload|extract|withdraw|acquire|obtain|pluck|hoist|unrack) {object} [(from|off of|off|out of|on|in) {_}]
    prevented_by:
      - when: ["{other} is held"]
      - when: ["{object} is inside {other}", "{other} is closed"]
    hindered_by: &covered
      - {when: ["{other} is on top of {object}"], cause: blocked, unless_intended: true}
      - {when: ["{other} is occluding {object}"], cause: blocked}
      - {when: ["{other} is above {object}"], cause: blocked}
    unwise:
      - when: ["{faucet} is turned on"]
      - when: ["{object} is inside {other}", "{other} is turned on"]
    effects: ["{object} is held"]

  put_in:
    args: [object, place]
    wordings:
      - put {object} in {place}
      - (put|place|set|drop|insert|load|deposit|stow|store|pack|seat|slot|slide|lower|lay|position|mount|release|leave|discard|fit|toss|throw|dispose of|nest|rack|dock|install|plug|feed|tuck|park|stand|stack|hang|pop|stick) [down] {object} [back|down|away] (inside of|inside|into|in) {place}
      - (load|pack) {place} with {object}
    needs: ["{object} is held"]
    prevented_by:
      - when: ["{place} is closed"]
      - when: ["{place} is inside {other}", "{other} is closed"]
    hindered_by:
      - {when: ["{guard} is closed"], only_for: {place: workholder}}
      - {when: ["{other} is on top of {place}"], cause: blocked}
      - {when: ["{other} is occluding {place}"], cause: blocked}
      - {when: ["{other} is inside {place}"], cause: occupied, unless_intended: true}
      - {when: ["{place} is upside down"], cause: misplaced}
    unwise:
      - when: ["{place} is turned on"]
    effects: ["{object} is inside {place}"]

  put_on:
    args: [object, place]
    wordings:
      - put {object} on {place}
      - (put|place|set|drop|load|deposit|stack|lay|rest|lower|position|mount|release|leave|seat|stand|fit|hang|park|dock|install|store|stow|shelve|stage|palletise|palletize|pop|stick) [down] {object} [back|down|up] (on top of|onto|on to|upon|atop|on) {place}
    needs: ["{object} is held"]
    prevented_by:
      - when: ["{place} is inside {other}", "{other} is closed"]
    hindered_by:
      - {when: ["{guard} is closed"], only_for: {place: workholder}}
      - {when: ["{other} is occluding {place}"], cause: blocked}
      - {when: ["{other} is on top of {place}"], cause: occupied, unless_intended: true}
    unwise:
      - when: ["{place} is turned on"]
    effects: ["{object} is on top of {place}"]

  open:
    args: [object]
    wordings:
      - open {object}
      - (open up|pull open|slide open|swing open) {object}
      - (pull|slide|swing|push|flip|lift) {object} open
    prevented_by:
      - when: ["{object} is locked"]
    hindered_by:
      - when: ["{other} is held"]
      - when: ["{object} is turned on"]
      - {when: ["{other} is occluding {object}"], cause: blocked}
      - {when: ["{other} is on top of {object}"], cause: blocked, unless_intended: true}
    effects: ["{object} is open"]

  close:
    args: [object]
    wordings:
      - close {object}
      - (shut|close up) {object}
      - (pull|slide|swing|push|flip|fold) {object} (shut|closed)
    hindered_by:
      - {when: ["{other} is held"], live_only: true}
      - {when: ["{other} is occluding {object}"], cause: blocked}
      - {when: ["{other} is on top of {object}"], cause: blocked, unless_intended: true}
    effects: ["{object} is closed"]

  toggle_on:
    args: [object]
    wordings:
      - toggle on {object}
      - (turn on|switch on|power on|power up|start up|fire up|start|activate|enable|energise|energize|ignite|run) {object}
      - (toggle|turn|switch|power) {object} [back] on
      - (press|push|hit) [the] [cycle] (start|run) [button] (on|of) {object}
      - (start|run|begin) [the|a] (cycle|program) (on|of) {object}
    hindered_by:
      - {when: ["{other} is held"], live_only: true}
      - when: ["{object} is open"]
      - {when: ["{other} is occluding {object}"], cause: blocked}
    effects: ["{object} is turned on"]

  toggle_off:
    args: [object]
    wordings:
      - toggle off {object}
      - (turn off|switch off|shut off|shut down|power off|power down|stop|halt|deactivate|disable|extinguish) {object}
      - (toggle|turn|switch|power|shut) {object} [back] (off|down)
      - (press|push|hit) [the] [cycle] stop [button] (on|of) {object}
    hindered_by:
      - {when: ["{other} is held"], live_only: true}
      - {when: ["{other} is occluding {object}"], cause: blocked}
    effects: ["{object} is turned off"]

  pour:
    args: [source, target]
    wordings:
      - pour from {source} into {target}
      - (pour|decant|tip) [{_}] (from|out of) {source} (into|in|to|onto|on|over) {target}
      - (pour out|pour|empty|decant|tip) {source} [out] (into|in|onto|over) {target}
    needs: ["{source} is held"]
    prevented_by:
      - when: ["{target} is closed"]
      - when: ["{target} is capped"]
      - when: ["{source} is capped"]
    hindered_by:
      - when: ["{source} is not filled"]
      - {when: ["{other} is on top of {target}"], cause: blocked}
      - {when: ["{target} is upside down"], cause: other}
    effects: ["{target} is filled"]
    usually: {source: vessel, target: sink}
    rules:
      - {when: [], then: ["{source} is empty"]}
      - {when: ["{source} is filled with {liquid}"], then: ["{target} is filled with {liquid}"]}

  slice:
    args: [object]
    wordings:
      - slice {object}
      - (slice up|cut up|chop up|slice|cut|chop|dice) {object} [(with|using|into|in) {_}]
    needs: ["{knife} is held"]
    hindered_by: *covered
    effects: ["{object} is sliced"]

  move_to:
    args: [object]
    wordings:
      - move to {object}
      - (move|go|navigate|drive|travel|walk|return|head|reach|turn) [arm|robot|gripper] [back|over] (to|towards|toward|above|over|for) {object}
      - (approach|look at|look for|find|locate) {object}
      - (carry|bring|transport) {_} [over] (to|towards|toward) {object}

  # The skills below are understood in plans. Corrections are written with those above.
  transfer:
    args: [object, place]
    wordings:
      - transfer {object} to {place}
      - (transfer|move|return|deliver|shift|relocate|sort|add|unload) {object} [(from|out of) {_}] [back|over] (to|into|onto|in|on) {place}
      - (put|place|set) {object} [down] at {place}
      - (pick up|pick|take|grab|lift|remove) {object} [(from|out of|off) {_}] (and|then|and then) (put|place|set|drop|load|insert|stack) (it|them) (inside|into|in|on top of|onto|on) {place}
      - pick and place {object} [from {_}] (to|into|onto|in|on) {place}
    prevented_by:
      - when: ["{place} is closed"]
    hindered_by:
      - {when: ["{other} is on top of {object}"], cause: blocked, unless_intended: true}
      - {when: ["{other} is at {place}"], cause: occupied, unless_intended: true}
    effects: ["{object} is at {place}"]

  put_near:
    args: [object, neighbour]
    wordings:
      - put {object} near {neighbour}
      - (put|place|set|move|lay) {object} [down] (near|next to|beside|by) {neighbour}
    needs: ["{object} is held"]
    effects: ["{object} is near {neighbour}", "nothing is held"]

  put_down:
    args: [object]
    wordings:
      - put down {object}
      - (set down|let go of|release|drop) {object}
      - (put|set|lay) {object} (down|aside|away|back)
    effects: ["nothing is held"]

  inspect:
    args: [object]
    wordings:
      - inspect {object}
      - (check|examine|verify|scan|photograph|measure|weigh|read|gauge) {object} [(with|using) {_}]

  wait:
    wordings:
      - wait
      - (wait|pause|dwell|idle|retract|retreat|home) [{_}]
      - (go|move|return) [arm|robot] home
