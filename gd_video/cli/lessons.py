from gd_video.sources.scene_file import course, parts, summary


def list_lessons() -> None:
    """List the built-in lessons, part by part, in teaching order."""
    lessons = course()
    width = max(map(len, lessons))
    for number, (title, names) in enumerate(parts().items(), 1):
        print("\n" * (number > 1) + f"{number}. {title}")
        for name in names:
            print(f"  {name:{width}}  {summary(lessons[name])}")
