"""The CUDA Array Interface on `nvidia`, against the stand-in for the driver."""

from stand_in_driver import running_ptx

from pragmacc.runtime import cuda

SCRIPT = """
    import ctypes

    driver = ctypes.CDLL("libcuda.so.1")

    class Foreign:
        '''Every other element of memory that another library allocated, on its own stream.'''

        def __init__(self, values):
            self.address, stream = ctypes.c_void_p(), ctypes.c_void_p()
            self.host = values.ctypes.data_as(ctypes.c_void_p), ctypes.c_size_t(values.nbytes)
            assert driver.cuMemAlloc_v2(ctypes.byref(self.address), self.host[1]) == 0
            assert driver.cuStreamCreate(ctypes.byref(stream), 1) == 0
            assert driver.cuMemcpyAsync(self.address, *self.host, stream) == 0
            self.__cuda_array_interface__ = {
                "version": 3, "typestr": "<f8", "shape": (3,), "strides": (16,),
                "data": (self.address.value, False), "stream": stream.value,
            }

    @acc.jit
    def add(y, x):
        for i in acc.parallel_loop(len(y)):
            y[i] += x[i]
        return y

    acc.init()
    context, gpu = ctypes.c_void_p(), ctypes.c_int()
    assert driver.cuDeviceGet(ctypes.byref(gpu), 0) == 0
    assert driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), gpu) == 0
    assert driver.cuCtxPushCurrent_v2(context) == 0
    foreign = Foreign(values := np.arange(6.0))
    assert add(foreign, np.array([10.0, 20.0, 30.0])) is foreign
    assert driver.cuMemcpyAsync(foreign.host[0], foreign.address, foreign.host[1], None) == 0
    assert driver.cuStreamSynchronize(None) == 0
    assert driver.cuCtxPopCurrent_v2(ctypes.byref(context)) == 0
    print(values.tolist())
"""


def test_another_librarys_array_is_written_in_place(folder, stand_in):
    settings = running_ptx(stand_in, cuda.ptxas())
    printed = folder.output(SCRIPT, ACC_DEVICE_TYPE="nvidia", **settings)
    assert printed == "[10.0, 1.0, 22.0, 3.0, 34.0, 5.0]\n"
