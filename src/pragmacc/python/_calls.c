/* Calling a compiled function: from Python's arguments to a key and words, and into the runtime.
 *
 * Only the common case is here. Whatever is rare goes to a method of the subclass in function.py,
 * and arguments.py reads the keys. */
#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#include <Python.h>
#include <numpy/arrayobject.h>
#include <stdbool.h>
#include <string.h>
#include <structmember.h>

#include "../runtime/c/abi.h"

enum { MOST_VALUES = 256, MOST_WORDS = 2048, NAME_BYTES = 16 };
enum { DENSE = 1, ROWS = 2, COLUMNS = 4, READ_ONLY = 8, ON_DEVICE = 16 };
enum { FIRST_ONE = 32, MOST_ONES = 3 }; /* a flag for each leading axis of one element */
enum { FAILED = -1, UNKNOWN, KNOWN };

static struct {
  int64_t (*call)(void (*)(int64_t *), int64_t *, pragmacc_error *);
  const char *(*device_type)(void);
  PyTypeObject *device_array, *constant;
} bound;

/* ---- Reading arguments ---- */

/* One value's part of a key. A tuple has its length for a rank, and its members follow it. A
 * constant has its serial number after the tag. */
typedef struct {
  unsigned char tag, kind, size, rank, flags;
} type_code;

typedef struct {
  char *low, *high; /* its bytes lie between these */
  bool repeats;     /* a stride of zero gives one element several indices */
} array;

typedef struct {
  int value_count, word_count, array_count;
  struct {
    char device[NAME_BYTES];
    type_code types[MOST_VALUES];
  } key;
  int64_t words[MOST_WORDS];
  array arrays[MOST_VALUES];
} arguments;

static int too_many(void) {
  PyErr_SetString(PyExc_TypeError, "a compiled function takes and returns at most 255 values");
  return FAILED;
}

/* Makes room for a value's words, and answers with the first; NULL if there is no room. */
static int64_t *add(arguments *all, type_code type, int words) {
  if (all->word_count + words > MOST_WORDS) return NULL;
  all->key.types[all->value_count++] = type;
  all->word_count += words;
  return all->words + all->word_count - words;
}

static int add_bytes(arguments *all, type_code type, const void *bytes, size_t size) {
  int64_t *words = add(all, type, (int)(size + 7) / 8);
  if (words && size) memcpy(words, bytes, size);
  return words ? KNOWN : too_many();
}

/* False if compiled code has no such numbers. */
static bool read_dtype(const PyArray_Descr *dtype, type_code *type) {
  int number = dtype->type_num;
  type->kind = (unsigned char)dtype->kind;
  type->size = (unsigned char)PyDataType_ELSIZE(dtype);
  return number <= NPY_CDOUBLE && number != NPY_LONGDOUBLE && PyArray_ISNBO(dtype->byteorder);
}

/* Its words are a memref's: the address, an offset of zero, the sizes, the strides in elements. */
static int read_array(arguments *all, PyArrayObject *value, unsigned char flags) {
  int rank = PyArray_NDIM(value);
  type_code type = {.tag = 'a', .rank = (unsigned char)rank};
  if (!read_dtype(PyArray_DESCR(value), &type) || !PyArray_ISALIGNED(value)) return UNKNOWN;
  int64_t *words = add(all, type, 2 + 2 * rank), dense = type.size;
  if (!words) return too_many();
  const npy_intp *shape = PyArray_DIMS(value), *strides = PyArray_STRIDES(value);
  bool is_empty = false;
  for (int i = 0; i < rank; i++) is_empty |= !shape[i];
  char *start = PyArray_BYTES(value);
  array reach = {start, start + type.size, false};
  words[0] = (intptr_t)start;
  words[1] = 0;
  flags |= DENSE | (PyArray_ISWRITEABLE(value) ? 0 : READ_ONLY);
  for (int i = rank - 1; i >= 0; i--) {
    int64_t stride = shape[i] > 1 && !is_empty ? strides[i] : dense;
    if (stride & (type.size - 1)) return UNKNOWN;
    if (stride != dense) flags &= ~DENSE;
    if (shape[i] == 1 && rank > 1 && i < MOST_ONES) flags |= FIRST_ONE << i;
    words[2 + i] = shape[i];
    words[2 + rank + i] = stride >> __builtin_ctz(type.size);
    *(stride < 0 ? &reach.low : &reach.high) += (shape[i] - 1) * stride;
    reach.repeats |= !stride;
    dense *= shape[i];
  }
  if (rank && words[1 + 2 * rank] == 1) flags |= ROWS;
  if (rank > 1 && words[2 + rank] == 1) flags |= COLUMNS;
  all->key.types[all->value_count - 1].flags = flags;
  all->arrays[all->array_count++] = is_empty ? (array){NULL, NULL, false} : reach;
  return KNOWN;
}

static int read_scalar(arguments *all, PyObject *value) {
  type_code type = {.tag = 's'};
  PyArray_Descr *dtype = PyArray_DescrFromScalar(value);
  if (!dtype) return FAILED;
  bool is_known = read_dtype(dtype, &type);
  Py_DECREF(dtype);
  if (!is_known) return UNKNOWN;
  int64_t bytes[2];
  PyArray_ScalarAsCtype(value, bytes);
  return add_bytes(all, type, bytes, type.size);
}

static int read_value(arguments *all, PyObject *value) {
  PyTypeObject *type = Py_TYPE(value);
  if (all->value_count == MOST_VALUES) return too_many();
  if (type == &PyArray_Type) return read_array(all, (PyArrayObject *)value, 0);
  if (type == &PyFloat_Type) {
    double real = PyFloat_AsDouble(value);
    return add_bytes(all, (type_code){'w', 'f', 8, 0, 0}, &real, 8);
  }
  if (type == &PyLong_Type) {
    int overflows;
    int64_t whole = PyLong_AsLongLongAndOverflow(value, &overflows);
    return overflows ? UNKNOWN : add_bytes(all, (type_code){'w', 'i', 8, 0, 0}, &whole, 8);
  }
  if (type == &PyBool_Type)
    return add_bytes(all, (type_code){'w', 'b', 1, 0, 0}, &(char){value == Py_True}, 1);
  if (type == &PyComplex_Type) {
    double parts[] = {PyComplex_RealAsDouble(value), PyComplex_ImagAsDouble(value)};
    return add_bytes(all, (type_code){'w', 'c', 16, 0, 0}, parts, 16);
  }
  if (value == Py_None) return add_bytes(all, (type_code){.tag = 'n'}, NULL, 0);
  if (type == &PyTuple_Type) {
    Py_ssize_t count = PyTuple_Size(value);
    int status = add_bytes(all, (type_code){.tag = 't', .rank = (unsigned char)count}, NULL, 0);
    for (Py_ssize_t i = 0; i < count && status == KNOWN; i++)
      status = read_value(all, PyTuple_GetItem(value, i));
    return status;
  }
  if (type == bound.constant) {
    type_code code = {.tag = 'c'};
    memcpy((char *)&code + 1, &(uint32_t){(uint32_t)PyLong_AsLong(value)}, 4);
    return add_bytes(all, code, NULL, 0);
  }
  if (type == bound.device_array) return read_array(all, (PyArrayObject *)value, ON_DEVICE);
  return PyArray_IsScalar(value, Generic) ? read_scalar(all, value) : UNKNOWN;
}

/* `pairs` has two numbers of arrays for each test. An array may be paired with itself. */
static bool may_overlap(const arguments *all, PyObject *pairs) {
  const unsigned char *numbers = (unsigned char *)PyBytes_AsString(pairs);
  for (Py_ssize_t i = 0, count = PyBytes_Size(pairs); i < count; i += 2) {
    const array *a = all->arrays + numbers[i], *b = all->arrays + numbers[i + 1];
    if (a == b ? a->repeats : a->low < b->high && b->low < a->high) return true;
  }
  return false;
}

/* Completes the key, and answers with its size. */
static Py_ssize_t name_device(arguments *all, const char *device) {
  memset(all->key.device, 0, NAME_BYTES);
  for (int i = 0; device && device[i] && i < NAME_BYTES; i++) all->key.device[i] = device[i];
  return NAME_BYTES + all->value_count * (Py_ssize_t)sizeof(type_code);
}

static int read_afresh(arguments *all, PyObject *values) {
  all->value_count = all->word_count = all->array_count = 0;
  return read_value(all, values);
}

/* Answers with the values as they are passed: these, or what `_adapt` makes of them. */
static PyObject *read_all(arguments *all, PyObject *function, PyObject *values) {
  int status = read_afresh(all, values);
  if (status != UNKNOWN) return status == KNOWN ? Py_NewRef(values) : NULL;
  PyObject *adapted = PyObject_CallMethod(function, "_adapt", "(O)", values);
  status = adapted ? read_afresh(all, adapted) : FAILED;
  if (status == UNKNOWN) PyErr_SetString(PyExc_TypeError, "an argument cannot be passed");
  if (status != KNOWN) Py_CLEAR(adapted);
  return adapted;
}

/* ---- Calling ---- */

typedef struct {
  PyObject ob_base;
  Py_ssize_t arity; /* with this many arguments and no keywords, `_bind` has nothing to do */
  PyObject *entries, *bind;
  PyObject *last_key; /* used again if it is equal, since it knows its hash */
} dispatcher;

/* The members of an `Entry` of entries.py. */
enum { ADDRESS, RESULT_WORDS, APART, BEFORE, FINISH, GUARDS, CAPTURED, CAPTURED_TYPES };

/* A guard is a dictionary or another object, a name in it, and the value that it had. */
static bool guards_hold(PyObject *guards) {
  bool hold = true;
  for (Py_ssize_t i = PyTuple_Size(guards); hold && i--;) {
    PyObject *guard = PyTuple_GetItem(guards, i);
    PyObject *holder = PyTuple_GetItem(guard, 0), *name = PyTuple_GetItem(guard, 1);
    PyObject *now = PyDict_CheckExact(holder) ? Py_XNewRef(PyDict_GetItemWithError(holder, name))
                                              : PyObject_GetAttr(holder, name);
    hold = now == PyTuple_GetItem(guard, 2);
    Py_XDECREF(now);
  }
  if (!hold) PyErr_Clear();
  return hold;
}

/* Adds the global arrays that the code uses, unless one has changed its type in place. */
static bool capture(arguments *all, PyObject *entry) {
  PyObject *arrays = PyTuple_GetItem(entry, CAPTURED);
  if (!PyTuple_Size(arrays)) return true;
  int values = all->value_count, words = all->word_count, count = all->array_count;
  PyObject *types = PyTuple_GetItem(entry, CAPTURED_TYPES);
  if (read_value(all, arrays) == KNOWN &&
      !memcmp(all->key.types + values, PyBytes_AsString(types), (size_t)PyBytes_Size(types)))
    return true;
  PyErr_Clear();
  all->array_count = count;
  all->value_count = values;
  all->word_count = words;
  return false;
}

static PyObject *key_of(dispatcher *self, arguments *all) {
  Py_ssize_t size = name_device(all, bound.device_type());
  PyObject *last = self->last_key;
  if (!last || PyBytes_Size(last) != size || memcmp(PyBytes_AsString(last), &all->key, size)) {
    self->last_key = PyBytes_FromStringAndSize((char *)&all->key, size);
    Py_XDECREF(last);
  }
  return Py_XNewRef(self->last_key);
}

static PyObject *find_entry(dispatcher *self, arguments *all, PyObject *given, PyObject *passed) {
  PyObject *key = key_of(self, all), *function = &self->ob_base;
  if (!key) return NULL;
  PyObject *entry = Py_XNewRef(PyDict_GetItem(self->entries, key));
  if (!entry || !guards_hold(PyTuple_GetItem(entry, GUARDS)) || !capture(all, entry)) {
    Py_XDECREF(entry);
    entry = PyObject_CallMethod(function, "_entry", "OO", key, given);
    if (entry && !capture(all, entry)) {
      too_many();
      Py_CLEAR(entry);
    }
  }
  if (entry && may_overlap(all, PyTuple_GetItem(entry, APART))) {
    PyObject *usual = entry;
    entry = PyObject_CallMethod(function, "_entry_for_overlap", "OOOO", key, given, passed, usual);
    Py_DECREF(usual);
  }
  Py_DECREF(key);
  return entry;
}

static PyObject *run(arguments *all, PyObject *values, PyObject *entry) {
  PyObject *before = PyTuple_GetItem(entry, BEFORE), *finish = PyTuple_GetItem(entry, FINISH);
  intptr_t address = PyLong_AsSsize_t(PyTuple_GetItem(entry, ADDRESS));
  Py_ssize_t result_words = PyLong_AsSsize_t(PyTuple_GetItem(entry, RESULT_WORDS));
  if (all->word_count + result_words > MOST_WORDS) return too_many(), NULL;
  if (before != Py_None) {
    PyObject *answer = PyObject_CallNoArgs(before);
    if (!answer) return NULL;
    Py_DECREF(answer);
  }
  pragmacc_error error;
  bool failed = bound.call((void (*)(int64_t *))address, all->words, &error) != PRAGMACC_OK;
  if (PyErr_Occurred()) { /* a signal's handler has raised */
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    Py_XDECREF(PyObject_CallMethod(entry, "keep", "(O)", values));
    PyErr_Restore(type, value, traceback);
    return NULL;
  }
  if (failed) return PyObject_CallMethod(entry, "fail", "y#O", &error, sizeof error, values);
  if (finish == Py_None) return Py_NewRef(Py_None);
  Py_ssize_t size = 8 * (all->word_count + result_words);
  PyObject *words = PyBytes_FromStringAndSize((char *)all->words, size);
  PyObject *result = words ? PyObject_CallFunctionObjArgs(finish, words, values, NULL) : NULL;
  Py_XDECREF(words);
  return result;
}

static PyObject *call(PyObject *function, PyObject *positional, PyObject *keywords) {
  dispatcher *self = (dispatcher *)function;
  if (!self->bind || !self->entries)
    return PyErr_Format(PyExc_TypeError, "this function was not made by jit or routine");
  bool is_bound = PyTuple_Size(positional) == self->arity && !(keywords && PyDict_Size(keywords));
  PyObject *given =
      is_bound ? Py_NewRef(positional) : PyObject_Call(self->bind, positional, keywords);
  if (!given) return NULL;
  arguments all;
  PyObject *passed = read_all(&all, function, given);
  PyObject *entry = passed ? find_entry(self, &all, given, passed) : NULL;
  PyObject *result = entry ? run(&all, passed, entry) : NULL;
  Py_XDECREF(entry);
  Py_XDECREF(passed);
  Py_DECREF(given);
  return result;
}

/* The key that a call would have, without its device. */
static PyObject *key(PyObject *function, PyObject *values) {
  arguments all;
  PyObject *passed = read_all(&all, function, values);
  PyObject *key = passed ? PyBytes_FromStringAndSize((char *)&all.key, name_device(&all, NULL)) : NULL;
  Py_XDECREF(passed);
  return key;
}

/* ---- The module ---- */

static int traverse(dispatcher *self, visitproc visit, void *arg) {
  Py_VISIT(Py_TYPE(&self->ob_base));
  Py_VISIT(self->entries);
  Py_VISIT(self->bind);
  return 0;
}

static int forget(dispatcher *self) {
  Py_CLEAR(self->entries);
  Py_CLEAR(self->bind);
  Py_CLEAR(self->last_key);
  return 0;
}

static void deallocate(dispatcher *self) {
  PyTypeObject *type = Py_TYPE(&self->ob_base);
  PyObject_GC_UnTrack(self);
  forget(self);
  PyObject_GC_Del(self);
  Py_DECREF(type);
}

static PyMemberDef members[] = {
    {"_arity", T_PYSSIZET, offsetof(dispatcher, arity), 0, NULL},
    {"_entries", T_OBJECT_EX, offsetof(dispatcher, entries), 0, NULL},
    {"_bind", T_OBJECT_EX, offsetof(dispatcher, bind), 0, NULL},
    {0},
};

static PyMethodDef methods[] = {{"_key", key, METH_O, NULL}, {0}};

static PyType_Slot slots[] = {
    {Py_tp_call, call},          {Py_tp_traverse, traverse}, {Py_tp_clear, forget},
    {Py_tp_dealloc, deallocate}, {Py_tp_members, members},   {Py_tp_methods, methods},
    {0},
};

static PyType_Spec spec = {"pragmacc.python._calls.Dispatcher", sizeof(dispatcher), 0,
                           Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC, slots};

static PyObject *bind(PyObject *Py_UNUSED(module), PyObject *given) {
  if (!PyArg_ParseTuple(given, "nnOO", &bound.call, &bound.device_type, &bound.device_array,
                        &bound.constant))
    return NULL;
  Py_INCREF(given); /* and with it the types, for good */
  return Py_NewRef(Py_None);
}

static PyMethodDef functions[] = {{"bind", bind, METH_VARARGS, NULL}, {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pragmacc.python._calls",
                                 .m_size = -1, .m_methods = functions};

PyMODINIT_FUNC PyInit__calls(void) {
  if (PyArray_ImportNumPyAPI() < 0) return NULL;
  PyObject *module = PyModule_Create(&definition);
  PyObject *type = module ? PyType_FromSpec(&spec) : NULL;
  if (!type || PyModule_AddType(module, (PyTypeObject *)type) < 0) Py_CLEAR(module);
  Py_XDECREF(type);
  return module;
}
