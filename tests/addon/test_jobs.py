"""No thread outlives its job."""

import threading

import bpy
import pytest

from tests.working_tree import module

jobs = module("addon.blender.jobs")


def test_an_operator_leaves_no_thread(rig):
    before = threading.enumerate()
    bpy.ops.takecut.segment()
    assert threading.enumerate() == before


def test_failed_work_raises_its_error_and_leaves_no_thread():
    before = threading.enumerate()
    with pytest.raises(ZeroDivisionError):
        jobs.finish(jobs.in_background("Failing", lambda progress: 1 / 0))
    assert threading.enumerate() == before


def test_cancelled_work_ends_at_its_next_report_and_before_the_next_job_starts():
    before, compiled, log = threading.enumerate(), threading.Event(), []

    def slow(progress):
        compiled.wait(10)
        log.append("compiled")
        progress(0.5)
        log.append("went on")

    first = jobs.in_background("First", slow)
    next(first)
    first.close()
    second = jobs.in_background("Second", lambda progress: log.append("second"))
    assert next(second).waiting and not log
    compiled.set()
    jobs.finish(second)
    assert log == ["compiled", "second"]
    assert threading.enumerate() == before
