"""`--remote`: commands that build on another machine's login node, and run on its GPU.

All the thinking is done here. The other machine is sent sources and shell commands, so it needs
only nvcc and the tools that every Linux has. A command's module has the name of its local twin.
"""
