# Every setting, at its default. Copy this file, keep what you change, and pass it as config:=… or
# --config. An unknown or ill-typed setting is an error. Lengths are metres, times are seconds, and
# paths are relative to this file. A pose is [x, y, z, qx, qy, qz, qw].

# evidence: rules first, then the LLM. paper: the published algorithm, with the LLM at every step.
method: evidence
# The folder that `reflect teach` wrote.
taught: null

# A topic left null is found by its type and name. With two cameras, name one's color or depth.
topics:
  color: null
  depth: null
  color_info: null
  depth_info: null
  joints: null
  wrench: null
  safety_mode: null
  audio: null

camera:
  # The colour camera's optical frame in `parent`. Left null, it comes from tf.
  pose: null
  # base or base_link for a fixed camera; tool0 for one on the wrist.
  parent: base
  # Colour and depth further apart than this are never fused.
  pairing_tolerance: 0.05

robot:
  # Needed only where two arms share a topic.
  tf_prefix: ""
  # From the flange to the point between the fingers.
  tcp_offset: 0.15
  # The joint that says how far the fingers are open, and its position at each end.
  gripper_joint: robotiq_85_left_knuckle_joint
  gripper_open: 0.0
  gripper_closed: 0.7929
  # A sudden change of this many newtons is a contact.
  contact_force: 30.0
  # Limits on the real arm with execute:=true, within those of its own safety configuration.
  motion:
    speed: 0.1         # At the tool; at most 0.25.
    force_limit: 40.0  # Newtons beyond those at the start of a skill.
    grip_force: 0.2    # From 0 to 1.
    workspace: {center: [0.0, 0.0, 0.4], size: [1.7, 1.7, 0.8]}

# What you teach about the cell, in `base`. config/sim.yaml is a full example.
cell:
  # The skills that a correction may use.
  skills: [pick_up, put_in, put_on, open, close, toggle_on, toggle_off]
  # Furniture, which needs no detector:
  #   drawer: {center: […], size: […], hollow: true, handle: {closed: POSE, open: POSE}}
  #   burner: {center: […], size: […], switch: {off: POSE, on: POSE}}
  fixtures: {}
  # Where things may be put down:
  #   table: {center: […], size: […]}
  surfaces: {}
  # Where the tool waits after each skill, out of the camera's way.
  home: null
  # The height at which the tool, with its load, passes over everything.
  clearance: 0.3

perception:
  # Any zero-shot detector of transformers, by name or folder.
  detector: google/owlvit-base-patch32
  # The least score at which a name is believed. This suits OWL-ViT; others score higher.
  min_score: 0.04
  # The open_clip model that ranks states which were not taught; null for none.
  state_model: laion/CLIP-ViT-B-32-laion2B-s34B-b79K
  # How far off the camera's pose may be. The arm is masked this much wider, and
  # a camera that shows it farther off than this does not count.
  calibration_error: 0.05

audio:
  # Decibels over the room's noise at which a sound starts.
  threshold: 6.0
  # The CLAP model that chooses among `labels`; null for none.
  clap_model: laion/clap-htsat-unfused
  labels:
    - something drops on a hard surface
    - something breaks
    - water runs
    - liquid is poured
    - a door or drawer opens or closes
    - a switch clicks
    - a gas burner ignites
    - an appliance hums
    - something is cut
    - food sizzles
    - an alarm beeps
    - a person speaks
  # The Whisper model whose encoder compares sounds with taught examples.
  taught_model: openai/whisper-small

summary:
  # The longest wait, at a step's end, for the senses to catch up.
  patience: 10.0
  # A sensor that has been quiet this long is silent, and a scene this old is stale.
  stale_after: 2.0

reasoning:
  # YAML files that add skills and kinds of object.
  library: []
  # Matches steps whose wording the library does not list.
  embedding_model: sentence-transformers/all-MiniLM-L6-v2

llm:
  # Off, the result rests on the evidence alone.
  enabled: true
  # An OpenAI-compatible server, such as http://localhost:11434/v1. Left null, the model runs here.
  base_url: null
  # The server's name for the model; without a server, a Llama-type model's name or folder.
  model: HuggingFaceTB/SmolLM2-1.7B-Instruct
  # The environment variable that holds the server's key.
  key_variable: REFLECT_LLM_KEY
  # The environment variable that names a proxy to the server, such as HTTPS_PROXY. Unset, none is used.
  proxy_variable: null
  # Send keyframe pictures too. Needs a server whose model takes images.
  vision: false
  timeout: 60.0
  retries: 1
  # The model's context window. Prompts are cut to fit.
  context_tokens: 4096
  # Room in each answer for a reasoning model's hidden thoughts; try 4000.
  thinking_tokens: 0
  # CPU threads of the model that runs here; null for every core.
  threads: null

execution:
  # A skill that takes longer is cancelled.
  step_timeout: 120.0
  # A correction that is not approved in this time lapses.
  approval_timeout: 300.0

episodes:
  # Where each task gets a folder of its own.
  # folder: ~/.local/share/reflect_ros/episodes
  # Keep what the microphone heard, speech included.
  keep_audio: false
