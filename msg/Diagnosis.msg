builtin_interfaces/Time stamp  # The end of the attempt that was judged
string verdict                 # success, failure or unknown
Failure[<=1] failure
string explanation
string explained_by            # llm or evidence
Evidence[] evidence
SkillCall[] correction
string[] limits                # What could not be observed
Exchange[] exchanges
string task_id
