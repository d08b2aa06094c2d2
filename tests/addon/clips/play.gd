# Plays every file's clips on the first file's character, and prints what happened as JSON.
extends SceneTree


func _initialize():
	await process_frame
	var found = {}
	for kind in ["glb", "fbx"]:
		var character = load("res://first." + kind).instantiate()
		root.add_child(character)
		var player = character.find_child("AnimationPlayer")
		var other = load("res://second." + kind).instantiate()
		player.add_animation_library("second", other.find_child("AnimationPlayer").get_animation_library(""))
		other.free()
		found[kind] = {}
		for name in player.get_animation_list():
			found[kind][name.get_file()] = play(character, player, name)
	print("RESULT ", JSON.stringify(found))
	quit()


func play(character, player, name):
	var skeleton = character.find_child("Skeleton3D")
	var clip = player.get_animation(name)
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	player.root_motion_track = NodePath()
	player.play(name)
	player.seek(0.4, true)
	var heads = {}
	for bone in skeleton.get_bone_count():
		var at = skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
		heads[skeleton.get_bone_name(bone)] = [at.x, -at.z, at.y]

	player.root_motion_track = str(character.get_path_to(skeleton)) + ":root"
	player.seek(0, true)
	player.advance(0)
	var travel = 0.0
	for step in 60:
		player.advance(3 * clip.length / 60)
		travel += (skeleton.global_basis * player.get_root_motion_position()).length()
	var scale = skeleton.global_basis.get_scale()
	return {
		"heads": heads,
		"scale": [scale.x, scale.y, scale.z],
		"loops": clip.loop_mode == Animation.LOOP_LINEAR and player.is_playing(),
		"speed": travel / (3 * clip.length),
	}
