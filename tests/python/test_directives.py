"""The directives as Python itself runs them."""

import inspect
import weakref

import numpy as np
import pytest

import pragmacc as acc


@acc.jit
def double(a):
    for i in acc.parallel_loop(len(a), present=a):
        a[i] *= 2


@acc.jit
def double_later(a, queue):
    for i in acc.parallel_loop(len(a), async_=queue):
        a[i] *= 2


def test_every_public_name_has_a_docstring():
    assert [name for name in acc.__all__ if not inspect.getdoc(getattr(acc, name))] == []


def test_loops_are_ranges_and_bad_clauses_raise():
    assert acc.parallel_loop(9, 0, -2, gang=True, reduction={"+": 0}) == range(9, 0, -2)
    for call, problem in [
        (
            lambda: acc.parallel_loop(3, reducton={}),
            "no clause 'reducton'; did you mean 'reduction'",
        ),
        (lambda: acc.data(gang=True), r"data.. has no clause 'gang'"),
        (lambda: acc.loop(3, device_type={"nvidia": {"vectr": 32}}), "did you mean 'vector'"),
        (lambda: acc.loop(3, reduction={"sum": 0}), "the operators are"),
        (lambda: acc.routine(gang=True, seq=True), "only one of"),
        (lambda: acc.enter_data(copyin=[1.0]), "a variable in 'copyin' is a list"),
    ]:
        with pytest.raises(TypeError, match=problem):
            call()


def test_a_plain_function_with_constructs_keeps_its_results(sim):
    def plain(a):
        with acc.data(copy=a):
            for i in acc.parallel_loop(len(a)):
                a[i] = i

    plain(a := np.zeros(3))
    assert a.tolist() == [0, 1, 2]


def test_arrays_stay_on_the_device_between_calls(sim):
    a, b = np.ones(4), np.ones(4)
    with acc.data(copy=a[:2], copyin=(b, 1.5), if_=True):
        double(a[:2])
        double(a[:2])
        double(b)
        assert (a.tolist(), acc.is_present(a[:2]), acc.is_present(a)) == ([1] * 4, True, False)
        acc.update(self=b[1:2])
    assert (a.tolist(), b.tolist()) == ([4, 4, 1, 1], [1, 2, 1, 1])
    with acc.data(copyout=b, copyin=b), acc.data(copy=a, if_=False), acc.data(no_create=a):
        double(b)
        assert not acc.is_present(a)
    assert b.tolist() == [2, 4, 2, 2] and not acc.is_present(b)


def test_a_block_that_raises_copies_nothing_back(sim):
    a, absent = np.ones(2), np.ones(2)
    with pytest.raises(KeyError), acc.data(copy=a):
        double(a)
        raise KeyError
    message = r"test_directives.py:\d+:\d+: error: 'absent' is not present"
    with pytest.raises(acc.DataError, match=message), acc.data(copy=a, present=absent):
        pass
    assert a.tolist() == [1, 1] and not acc.is_present(a)
    with pytest.raises(ValueError, match="'copyout' is read-only"), acc.data(copyout=b"text"):
        pass


def test_a_block_ends_on_the_device_where_it_began(sim):
    with acc.data(copy=(a := np.ones(2))):
        double(a)
        acc.set_device_type("host")
    assert (a.tolist(), acc.get_device_type()) == ([2, 2], "host")


def test_routines_count_references(sim):
    a = np.ones(2)
    acc.copyin(a)
    acc.create(a)
    double(a)
    acc.copyout(a)
    assert a.tolist() == [1, 1] and acc.deviceptr(a) not in (0, a.ctypes.data)
    a[0] = 5
    acc.update_device(a[:1])
    acc.copyin(a)
    acc.copyout_finalize_async(a, 3)
    assert acc.wait_any([3]) == 0
    assert a.tolist() == [5, 2] and acc.deviceptr(a) == 0


def test_properties_and_the_default_queue():
    assert acc.get_property(0, "sim", "shared_memory_support") == 0
    assert acc.get_property(0, None, "name") == acc.get_device_type() == "multicore"
    assert acc.on_device("host") and not acc.on_device("not_host")
    acc.set_default_async(7)
    assert acc.get_default_async() == 7
    acc.set_default_async(-1)


def test_an_array_lives_as_long_as_its_mapping(sim):
    kept, passing = np.ones(8), np.ones(8)
    references = weakref.ref(kept), weakref.ref(passing)
    acc.enter_data(copyin=(kept[2:], passing))
    acc.exit_data(delete=passing)
    del kept, passing
    assert [each() is not None for each in references] == [True, False]
    acc.shutdown()
    assert references[0]() is None


def test_an_array_lives_until_its_queue_is_waited_for(sim):
    a, lost = np.ones(4), np.ones(4)
    alive = weakref.ref(lost)
    double_later(a, 1)
    double_later(lost, 2)
    del lost
    assert alive() is not None
    acc.wait()
    assert a.tolist() == [2] * 4 and alive() is None


def test_device_arrays_are_used_in_place(sim):
    @acc.jit
    def peek(a):
        return a[0]

    @acc.jit
    def tail(a):
        return a[1:]

    a = np.ones(3)
    with acc.data(copy=a), acc.host_data(use_device=a) as there:
        assert there.__cuda_array_interface__["data"][0] == acc.deviceptr(a)
        double(there)
        double(tail(there))
        with pytest.raises(acc.CompileError, match="'a' is in the device's memory, but this runs"):
            peek(there)
        acc.set_device_type("multicore")
        with pytest.raises(TypeError, match="in the memory of 'sim', but the device is 'multi"):
            double(there)
    assert a.tolist() == [2, 4, 4]
    with acc.host_data(use_device=a) as shared:
        assert shared is a


@acc.jit
def slowly(a, steps):
    with acc.serial(async_=1):
        for _ in range(steps):
            a[0] = np.sqrt(a[0] + 6.0)
        a[1] = 1.0


@acc.jit
def in_a_region(a, steps):
    with acc.data(copy=a):
        slowly(a, steps)
    return a[1]


def test_on_shared_memory_handing_data_back_waits():
    a = np.zeros(2)
    with acc.data(copy=a):
        slowly(a, 10**6)
    assert a.tolist() == [3, 1] and in_a_region(np.zeros(2), 10**6) == 1
    acc.enter_data(copyin=(a := np.zeros(2)))
    slowly(a, 10**6)
    acc.exit_data(copyout=a)
    assert a[1] == 1
