# Kinds of object, their states, and what they do. docs/skills.md explains the fields.

# States that exclude each other, each with its other wordings. The first of a group is the one
# that an object can be in by default, without any step causing it.
states:
  opening: {closed: [shut], open: [opened, ajar, half open, partly open, partially open, wide open]}
  power:
    turned off: ["off", switched off, toggled off, powered off, powered down, stopped, idle, inactive, unlit, shut down, shut off, halted, deactivated, standby]
    turned on: ["on", switched on, toggled on, powered on, powered, running, started, active, lit, spinning, powered up, activated, energised, energized, operating, cycling, stirring, shaking, heating]
  fill: {empty: [emptied, drained, vacant], filled: [full, refilled]}
  cleanliness: {clean: [cleaned, washed, rinsed, wiped], dirty: [soiled, stained, contaminated, oily, dusty]}
  pose: {upright: [right way up, right side up], upside down: [inverted, overturned, upturned, flipped over, face down]}
  cut: {not sliced: [whole, uncut], sliced: [cut, chopped, diced, cut up]}
  warmth: {not heated: [cold], heated: [hot, warm, warmed, warmed up, heated up, microwaved]}
  wetness: {dry: [dried], wet: [damp]}
  lock: {unlocked: [unlatched], locked: [latched]}
  cap: {uncapped: [], capped: []}
  seal: {unsealed: [], sealed: [taped, taped shut, taped up, taped closed, sealed shut]}
  clamp: {unclamped: [], clamped: []}
  plug: {unplugged: [], plugged in: []}
  tightness: {loose: [loosened], tight: [tightened]}
  damage: {intact: [undamaged], broken: [damaged, shattered, smashed]}

# Observing the first state also counts as observing the second.
implies: {locked: closed, sealed: closed, capped: closed, uncapped: open}

# A camera cannot see these. They count as observed if all conditions of their rule were observed.
unseeable: [heated]

# A machine that is not in the library may change these groups, or any state not listed above.
by_machine: [fill, cleanliness, warmth, wetness]

# What to ask of a person, for states that no skill gives.
requests:
  upright: turn {object} over, so that it is upright
  in view: put {object} back where the robot can see and reach it
  unlocked: unlock {object}
  unplugged: unplug {object}
  uncapped: uncap {object}
  capped: cap {object}
  sealed: seal {object}
  clean: clean {object}
  empty: empty {object}

# Words that mean the same object.
synonyms:
  refrigerator: fridge
  tv: television
  tap: faucet
  counter: countertop
  workbench: bench
  stove: burner
  hob: burner
  saucepan: pan
  skillet: pan
  vice: vise
  belt: conveyor
  trolley: cart
  spanner: wrench
  cupboard: cabinet
  couch: sofa
  settee: sofa
  closet: wardrobe
  bookcase: bookshelf
  rucksack: backpack
  torch: flashlight
  cooker: oven
  dustbin: bin
  wastebasket: bin
  grey: gray
  outfeed: output
  outbound: output
  infeed: input
  inbound: input
  trash: waste
  garbage: waste
  rubbish: waste
  waste can: waste bin
  waste basket: waste bin
  first: "1"
  second: "2"
  third: "3"
  fourth: "4"

kinds:
  surface: # what things rest on, with room for many
    names: [table, tabletop, countertop, bench, benchtop, desk, worktop, worktable, surface, mat]
  roomy: # never occupied by one more thing
    names: [table, tabletop, countertop, bench, benchtop, desk, worktop, worktable, surface, mat, stand, fridge, cabinet, cupboard]
  floor:
    names: [floor, ground]
  flat: # "in" means "on"
    names: [table, tabletop, countertop, bench, benchtop, desk, worktop, floor, plate, burner, stand, shelf, board, conveyor, belt, pallet, scale, hotplate, hot plate, balance, platform, turntable, pad, mat, hook, stirrer, shaker]
  shallow: # "on" means "in"
    names: [sink, basin, tray, pan, coffee machine, coffee maker]
  holder: # "in" also counts as "on"
    names: [rack, holder, fixture, jig, nest, cradle, dock, station, cart, trolley, carrier, chuck, vise, spindle, slot, press, die, feeder, tester, printer, area, zone]
  single: # holds one thing at a time
    names: [burner, hotplate, coffee machine, coffee maker, microwave, toaster, chuck, vise, vice, fixture, jig, nest, slot, scale, balance, collet, cradle, socket, pocket]
  fixed: # cannot be picked up, and is never in the way
    names: [table, tabletop, countertop, bench, benchtop, desk, worktop, floor, wall, sink, faucet, burner, drawer, cabinet, fridge, microwave, oven, machine, shelf, conveyor, plant, television, door, robot, arm, gripper]
  container:
    vague: true
    everyday: true
    names: [bowl, mug, cup, glass, pot, pan, jar, jug, pitcher, beaker, bucket, basket, box, bin]
  vessel:
    names: [mug, cup, glass, pot, jar, jug, pitcher, kettle, beaker, flask, bucket]
    states: [fill]
  open_topped:
    names: [bowl, mug, cup, glass, pot, pan, jar, jug, beaker, bucket, basket, bin, tote]
    states: [pose]
  door:
    names: [drawer, door, cabinet, cupboard, fridge, freezer, microwave, oven, dishwasher, laptop, hatch, gate]
    states: [opening]
  guard:
    names: [door, hatch, gate, guard]
  lid: # a centrifuge is closed if the "centrifuge lid" is
    names: [lid, cover, cap, stopper]
  enclosed: # a "door" with no other name belongs to it
    names: [machine, cnc, lathe, mill, oven, furnace, microwave, fridge, cabinet, incubator, autoclave, washer, dishwasher, freezer, chamber, enclosure]
  workholder: # stands behind a machine's guard
    names: [chuck, collet, spindle, vise, vice, fixture]
  compartment: # a place within the object in its name: "rack slot 4"
    names: [slot, pocket, compartment, position, well, shelf, tray, rotor, bed, nest, platform, cavity, section, chamber, basket]
  machine_tool:
    alike: true
    names: [machine, cnc, lathe, mill, grinder, router, machining center, machining centre]
  package:
    alike: true
    names: [box, carton, package, parcel]
  packaging: # if it was picked up, the task may call it by its contents
    names: [bottle, carton, jar, can, tin, tub, tube, box, bag, packet, pack, bin, jug, shaker, roll]
  refuse: # "trash" may mean the "trash can"
    names: [waste, recycling, compost]
  appliance:
    vague: true
    names: [faucet, burner, hotplate, microwave, oven, toaster, machine, coffee maker, television, lamp, fan, centrifuge, shaker, stirrer, mixer, pump, printer, lathe, mill, cnc, grinder, washer, dishwasher, autoclave, furnace, dryer, sealer, welder, engraver]
    states: [power]
  fruit:
    vague: true
    everyday: true
    names: [apple, pear, banana, orange, lemon, lime, peach, plum, strawberry, mango, kiwi]
  vegetable:
    vague: true
    everyday: true
    names: [carrot, potato, tomato, lettuce, onion, cucumber, beet, pepper]
  utensil:
    vague: true
    names: [knife, fork, spoon, spatula, ladle]
  tool:
    vague: true
    names: [wrench, spanner, screwdriver, hammer, pliers, drill, caliper]
  knife:
    names: [knife, cutter, blade, cleaver, scalpel]
  sink:
    names: [sink, basin]
  faucet:
    names: [faucet]
    sounds: {turned on: [water runs, running water, water running, water flow]}
    rules:
      - when: ["{thing} is inside {sink}", "{faucet} is turned on"]
        then: ["{thing} is clean", "{thing} is filled with water", "{thing} is not heated"]
      - when: ["{thing} is below {faucet}", "{faucet} is turned on"]
        then: ["{thing} is filled with water", "{thing} is not heated"]
  coffee_machine:
    names: [coffee machine, coffee maker]
    rules:
      - when: ["{thing} is inside {coffee_machine}", "{coffee_machine} is turned on", "{thing} is not filled"]
        then: ["{thing} is filled with coffee"]
  microwave:
    names: [microwave, oven, toaster]
    rules:
      - when: ["{thing} is inside {microwave}", "{microwave} is turned on", "{microwave} is not open"]
        then: ["{thing} is heated"]
  burner:
    names: [burner, hotplate]
    rules:
      - when: ["{thing} is on top of {burner}", "{burner} is turned on"]
        then: ["{thing} is heated"]
  dryer:
    names: [drying oven]
    rules:
      - when: ["{thing} is inside {dryer}", "{dryer} is turned on"]
        then: ["{thing} is dry"]
  liquid:
    names: [water, coffee, tea, milk, juice, wine, oil, soup, liquid, buffer, solution, solvent, reagent, coolant, ethanol, acid, saline, medium]
