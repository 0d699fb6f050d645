# The words that the LLM's explanation may use besides the summary's. Any other gets it rejected.

# An explanation states its cause with one of these stems.
causes:
  dropped: [drop, fall, fell, slip, lost]
  wrong_object: [instead of, rather than]
  blocked: [block, obstruct, in the way, in its way, cover, prevent, because, due to]
  occupied: [occup, already, taking up, took up, taken]
  misplaced: ["not ", instead, rather than, misplac, missed, no longer]
  no_effect: [no effect, "not ", still, remain, stay, unchanged]
  safety_stop: [stop, halt, colli]
  missing_step: [missing, lack, omit, forgot, skip, no step, left out]
  wrong_order: [order, sequence, must, should]
  wrong_step: [wrong, incorrect, instead, undo, undid]
  ambiguous_step: [not say which, not specify which, ambig, vague, unclear]
  other: ["not ", but, yet, fail, given up, gave up, stop]

# Stems of events. One may appear only if the evidence has a stem of the same group.
events:
  - [drop, fall, fell, slip]
  - [collid, collision, crash, bump, hit, knock]
  - [block, obstruct, occup, already]
  - [stop, halt, interrupt]
  - [broke, break, damag]
  - [wrong, misplaced, ambiguous]
  - [full, filled]
  - [order]
  - [miss]
  - [upside, invert, overturn]
  - [jam, stuck]
  - [spill, leak]
  - [burn, overheat]
  - [malfunction]
  - [roll]
  - [tip]
  - [heavy]
  - [lock]

# Stems that say the same, where an explanation must name an action or a relation.
alike:
  - [before, prior to, ahead of]
  - [instead of, rather than, "not "]
  - [should, must, need]
  - [chose, choos, select, pick, took, used]
  - [toggl, turn, switch]
  - [put, plac, insert, load]
  - [pick, grab, grasp, lift]
  - [inside, "in ", into]
  - [on top of, "on ", onto]

# Words that name no object and no event.
plain: >-
  a about above accident according achieve across act action actual after again against ahead all
  allow along also although ambiguity ambiguous among an and another any anything anywhere
  are area around arm as ask at attempt away back be became because been before began begin behind
  being below beneath beside between both bring brought but by came can cannot carry cause change
  check choice choose chose clear close come complete condition contain continue correct could
  cover desire despite determine did differ different do does done down due during each earlier effect either
  else empty end ensure error even event ever execute execution expect explain explanation fact
  fail failure final find finger finish first follow for forgot found from further get give given
  go goal got grab grasp grip gripper had hand happen has have he held hence here hold how however
  if impossible in include incomplete incorrect inside instead instruction intend intent into is
  issue it item its itself just keep kept lack land last late later lead leave led left let lie
  lift location lose lost made make mean meant meet mention met mistake mistaken accidentally moment more move much must
  necessary need neither never next no nor not nothing now object obstacle occur of off omit on
  once one only onto open operator or other out outcome outside over own path perform pick place
  plan point position possible present prevent previous prior problem proceed proceeding process put rather
  reach reason release relevant remain remove require rest result robot room run said same say scene second
  seen sequence set should show shown since sit skip so some something space specific specify spot
  start state stay step still stood such supposed sure take taken target task than that the their
  them then there therefore these they this those though through thus time to toggle too took top
  tried try turn two unable unchanged unclear under until up upon use vague was wasn way went were
  what when where whereas whether which while why will with within without work would yet didn
  couldn hadn doesn isn wouldn weren succeed success successful unsuccessful manage able
  accomplish fulfil fulfill satisfy consequence currently presence absence
  absent exist appear seem indicate observe detect note identify select decide unexpected
  unintended proper right several multiple particular exact certain whose who
  become receive provide apply handle hang insert load unload lower raise switch
  activate deactivate operate transfer transport transit route midway toward towards near beyond
  very well ultimately additional crucial essential important main key part stage
  procedure operation command arrange swap reverse undo undone may might
  interfere hinder inaccessible access available unavailable free destination
