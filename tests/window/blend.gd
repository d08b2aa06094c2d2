# Blends the set's walk into its run by the speeds in clips.json, and prints the poses as JSON.
extends SceneTree

const STEPS = 40


func _initialize():
	await process_frame
	var clips = JSON.parse_string(FileAccess.get_file_as_string("res://clips.json"))["clips"]
	var gaits = ["walk", "run"].map(
		func(label): return clips.filter(func(clip): return clip.loop and clip.label == label)[0]
	)
	var found = {"clips": {}, "cycles": {}}
	var character = load("res://" + gaits[0].file).instantiate()
	root.add_child(character)
	var player = character.find_child("AnimationPlayer")
	for name in player.get_animation_list():
		found.clips[name] = player.get_animation(name).loop_mode == Animation.LOOP_LINEAR
	for share in [0.0, 0.25, 0.5, 0.75, 1.0]:
		found.cycles[str(share)] = cycle(character, gaits, share)
	print("RESULT ", JSON.stringify(found))
	quit()


# Each loop is stretched to one second, so that all are at the same point of their stride.
func blend_tree(gaits):
	var space = AnimationNodeBlendSpace1D.new()
	space.sync = true
	space.max_space = 2 * gaits[-1].speed
	for gait in gaits:
		var node = AnimationNodeAnimation.new()
		node.animation = gait.name.trim_suffix("_loop")
		node.use_custom_timeline = true
		node.stretch_time_scale = true
		node.timeline_length = 1.0
		node.loop_mode = Animation.LOOP_LINEAR
		space.add_blend_point(node, gait.speed)
	var tree = AnimationTree.new()
	tree.tree_root = space
	tree.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	return tree


func cycle(character, gaits, share):
	var skeleton = character.find_child("Skeleton3D")
	var tree = blend_tree(gaits)
	character.add_child(tree)
	tree.anim_player = tree.get_path_to(character.find_child("AnimationPlayer"))
	var speed = lerp(gaits[0].speed, gaits[1].speed, share)
	var stride = lerp(gaits[0].speed * gaits[0].seconds, gaits[1].speed * gaits[1].seconds, share)
	tree.set("parameters/blend_position", speed)
	var heads = {}
	for step in STEPS:
		tree.advance(1.0 / STEPS if step else 0.0)
		for bone in skeleton.get_bone_count():
			var at = skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
			heads.get_or_add(skeleton.get_bone_name(bone), []).append([at.x, at.y, at.z])
	tree.free()
	return {"speed": speed, "seconds": stride / speed, "heads": heads}
