"""A live room: a teacher, their learners, and what passes between them. See docs/rooms.md."""
