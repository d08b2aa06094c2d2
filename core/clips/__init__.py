"""From segments to clips, for Blender's actions and for BVH files alike.

settings     what the user can choose
plan         which segments become clips, at which source frames, under which names
poses        a rig and its local transforms, which is all that the rest needs to know
source       the take that clips are cut from, and what is measured on it
shape        one clip's poses, from `root_motion` and `blend`
bvh          all of this for a BVH file
"""
