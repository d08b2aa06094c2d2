"""How Takecut reaches Blender: the wheels to bundle, the zips, and a repository's index of them."""
