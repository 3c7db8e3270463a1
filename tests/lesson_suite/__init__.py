"""The checks that every lesson must pass. A lesson's tests subclass LessonChecks."""

import pytest

pytest.register_assert_rewrite("lesson_suite.guards", "lesson_suite.suite")

from .suite import LessonChecks  # noqa: E402

__all__ = ["LessonChecks"]
