from gd_video.sources.scene_file import course, summary


def list_lessons() -> None:
    """List the built-in lessons, in teaching order."""
    lessons = course()
    width = max(map(len, lessons))
    for name, path in lessons.items():
        print(f"{name:{width}}  {summary(path)}")
