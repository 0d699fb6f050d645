"""RGB-D frames and robot reports in; scene graphs out. The entry point is `perceiver.Perceiver`.

A frame passes through `detection`, `segmentation`, `tracking` and `relations`, in the order that
`scene.Scene` calls them. They build on `networks` and `geometry`.
"""
