string plan_id  # What an approval must name
SkillCall[] steps
string state    # proposed, lapsed, running, waiting, done or stopped
string reason
string task_id
