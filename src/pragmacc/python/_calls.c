/* Calling a compiled function: from Python's arguments to a key and words, and into the runtime.
 *
 * Only the common case is here. Whatever is rare goes to a method of the subclass in function.py,
 * and arguments.py reads the keys. */
#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <string.h>
#include <structmember.h>

#include "../runtime/c/abi.h"

enum { MOST_VALUES = 256, MOST_WORDS = 2048, NAME_BYTES = 16 };
enum { DENSE = 1, ROWS = 2, COLUMNS = 4, READ_ONLY = 8, ON_DEVICE = 16 };
enum { FAILED = -1, UNKNOWN, KNOWN };

static struct {
  int64_t (*call)(void (*)(int64_t *), int64_t *, pragmacc_error *);
  const char *(*device_type)(void);
  PyTypeObject *array, *device_array, *scalar, *constant;
} bound;

/* ---- Reading arguments ---- */

/* One value's part of a key. A tuple has its length for a rank, and its members follow it. A
 * constant has its serial number after the tag. */
typedef struct {
  unsigned char tag, kind, size, rank, flags;
} type_code;

typedef struct {
  Py_buffer buffer;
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

static int add(arguments *all, type_code type, const void *bytes, size_t size) {
  int words = (int)(size + 7) / 8;
  if (all->word_count + words > MOST_WORDS) return too_many();
  all->key.types[all->value_count++] = type;
  if (!size) return KNOWN;
  all->words[all->word_count] = 0;
  memcpy(all->words + all->word_count, bytes, size);
  all->word_count += words;
  return KNOWN;
}

/* NumPy's letter for the kind of a buffer's elements, or 0 if compiled code has no such numbers. */
static unsigned char kind_of(const char *format) {
  if (*format == '<' || *format == '=') format++;
  if (*format == 'Z') return format[1] == 'f' || format[1] == 'd' ? 'c' : 0;
  switch (*format) {
  case '?': return 'b';
  case 'b': case 'h': case 'i': case 'l': case 'q': return 'i';
  case 'B': case 'H': case 'I': case 'L': case 'Q': return 'u';
  case 'f': case 'd': return 'f';
  default: return 0;
  }
}

/* Its words are a memref's: the address, an offset of zero, the sizes, the strides in elements. */
static int add_array(arguments *all, array *array, type_code type) {
  const Py_buffer *view = &array->buffer;
  int rank = view->ndim;
  int64_t words[2 + 2 * PyBUF_MAX_NDIM], size = view->itemsize, dense = size;
  if ((intptr_t)view->buf & ((type.kind == 'c' ? size / 2 : size) - 1)) return UNKNOWN;
  words[0] = (intptr_t)view->buf;
  words[1] = 0;
  array->low = view->buf;
  array->high = array->low + size;
  array->repeats = false;
  type.rank = (unsigned char)rank;
  type.flags |= DENSE | (view->readonly ? READ_ONLY : 0);
  for (int i = rank - 1; i >= 0; i--) {
    int64_t extent = view->shape[i], stride = extent > 1 && view->len ? view->strides[i] : dense;
    if (stride & (size - 1)) return UNKNOWN;
    if (stride != dense) type.flags &= ~DENSE;
    words[2 + i] = extent;
    words[2 + rank + i] = stride >> __builtin_ctzll((uint64_t)size);
    *(stride < 0 ? &array->low : &array->high) += (extent - 1) * stride;
    array->repeats |= view->len && !stride;
    dense *= extent;
  }
  if (rank && words[1 + 2 * rank] == 1) type.flags |= ROWS;
  if (rank > 1 && words[2 + rank] == 1) type.flags |= COLUMNS;
  if (!view->len) array->low = array->high = NULL;
  return add(all, type, words, (size_t)(2 + 2 * rank) * sizeof *words);
}

static int read_buffer(arguments *all, PyObject *value, type_code type) {
  array *array = &all->arrays[all->array_count];
  Py_buffer *view = &array->buffer;
  if (PyObject_GetBuffer(value, view, PyBUF_RECORDS_RO) < 0) {
    PyErr_Clear();
    return UNKNOWN;
  }
  type.kind = kind_of(view->format);
  type.size = (unsigned char)view->itemsize;
  if (type.kind && type.tag == 'a') {
    all->array_count++;
    return add_array(all, array, type);
  }
  int status = type.kind && !view->ndim ? add(all, type, view->buf, type.size) : UNKNOWN;
  PyBuffer_Release(view);
  return status;
}

static int read_value(arguments *all, PyObject *value) {
  PyTypeObject *type = Py_TYPE(value);
  if (all->value_count == MOST_VALUES) return too_many();
  if (type == bound.array) return read_buffer(all, value, (type_code){.tag = 'a'});
  if (type == &PyFloat_Type) {
    double real = PyFloat_AsDouble(value);
    return add(all, (type_code){'w', 'f', 8, 0, 0}, &real, 8);
  }
  if (type == &PyLong_Type) {
    int overflows;
    int64_t whole = PyLong_AsLongLongAndOverflow(value, &overflows);
    return overflows ? UNKNOWN : add(all, (type_code){'w', 'i', 8, 0, 0}, &whole, 8);
  }
  if (type == &PyBool_Type)
    return add(all, (type_code){'w', 'b', 1, 0, 0}, &(char){value == Py_True}, 1);
  if (type == &PyComplex_Type) {
    double parts[] = {PyComplex_RealAsDouble(value), PyComplex_ImagAsDouble(value)};
    return add(all, (type_code){'w', 'c', 16, 0, 0}, parts, 16);
  }
  if (value == Py_None) return add(all, (type_code){.tag = 'n'}, NULL, 0);
  if (type == &PyTuple_Type) {
    Py_ssize_t count = PyTuple_Size(value);
    int status = add(all, (type_code){.tag = 't', .rank = (unsigned char)count}, NULL, 0);
    for (Py_ssize_t i = 0; i < count && status == KNOWN; i++)
      status = read_value(all, PyTuple_GetItem(value, i));
    return status;
  }
  if (type == bound.constant) {
    type_code code = {.tag = 'c'};
    memcpy((char *)&code + 1, &(uint32_t){(uint32_t)PyLong_AsLong(value)}, 4);
    return add(all, code, NULL, 0);
  }
  if (type == bound.device_array)
    return read_buffer(all, value, (type_code){.tag = 'a', .flags = ON_DEVICE});
  if (!PyType_IsSubtype(type, bound.scalar)) return UNKNOWN;
  return read_buffer(all, value, (type_code){.tag = 's'});
}

static void clear(arguments *all) {
  while (all->array_count) PyBuffer_Release(&all->arrays[--all->array_count].buffer);
  all->value_count = all->word_count = 0;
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

static PyObject *key_of(arguments *all, const char *device) {
  strncpy(all->key.device, device ? device : "", NAME_BYTES - 1);
  all->key.device[NAME_BYTES - 1] = 0;
  Py_ssize_t size = NAME_BYTES + all->value_count * (Py_ssize_t)sizeof(type_code);
  return PyBytes_FromStringAndSize((char *)&all->key, size);
}

/* Answers with the values as they are passed: these, or what `_adapt` makes of them. */
static PyObject *read_all(arguments *all, PyObject *function, PyObject *values) {
  int status = read_value(all, values);
  if (status != UNKNOWN) return status == KNOWN ? Py_NewRef(values) : NULL;
  clear(all);
  PyObject *adapted = PyObject_CallMethod(function, "_adapt", "(O)", values);
  status = adapted ? read_value(all, adapted) : FAILED;
  if (status == UNKNOWN) PyErr_SetString(PyExc_TypeError, "an argument cannot be passed");
  if (status != KNOWN) Py_CLEAR(adapted);
  return adapted;
}

/* ---- Calling ---- */

typedef struct {
  PyObject ob_base;
  Py_ssize_t arity; /* with this many arguments and no keywords, `_bind` has nothing to do */
  PyObject *entries, *bind;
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
  int values = all->value_count, words = all->word_count, buffers = all->array_count;
  PyObject *types = PyTuple_GetItem(entry, CAPTURED_TYPES);
  if (read_value(all, arrays) == KNOWN &&
      !memcmp(all->key.types + values, PyBytes_AsString(types), (size_t)PyBytes_Size(types)))
    return true;
  PyErr_Clear();
  while (all->array_count > buffers) PyBuffer_Release(&all->arrays[--all->array_count].buffer);
  all->value_count = values;
  all->word_count = words;
  return false;
}

static PyObject *find_entry(dispatcher *self, arguments *all, PyObject *given, PyObject *passed) {
  PyObject *key = key_of(all, bound.device_type()), *function = &self->ob_base;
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
    PyObject *answer = PyObject_CallFunctionObjArgs(before, values, NULL);
    if (!answer) return NULL;
    Py_DECREF(answer);
  }
  pragmacc_error error;
  bool failed = bound.call((void (*)(int64_t *))address, all->words, &error) != PRAGMACC_OK;
  if (PyErr_Occurred()) return NULL;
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
  all.value_count = all.word_count = all.array_count = 0;
  PyObject *passed = read_all(&all, function, given);
  PyObject *entry = passed ? find_entry(self, &all, given, passed) : NULL;
  PyObject *result = entry ? run(&all, passed, entry) : NULL;
  clear(&all);
  Py_XDECREF(entry);
  Py_XDECREF(passed);
  Py_DECREF(given);
  return result;
}

/* The key that a call would have, without its device. */
static PyObject *key(PyObject *function, PyObject *values) {
  arguments all;
  all.value_count = all.word_count = all.array_count = 0;
  PyObject *passed = read_all(&all, function, values);
  PyObject *key = passed ? key_of(&all, NULL) : NULL;
  clear(&all);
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
  if (!PyArg_ParseTuple(given, "nnOOOO", &bound.call, &bound.device_type, &bound.array,
                        &bound.device_array, &bound.scalar, &bound.constant))
    return NULL;
  Py_INCREF(given); /* and with it the types, for good */
  return Py_NewRef(Py_None);
}

static PyMethodDef functions[] = {{"bind", bind, METH_VARARGS, NULL}, {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pragmacc.python._calls",
                                 .m_size = -1, .m_methods = functions};

PyMODINIT_FUNC PyInit__calls(void) {
  PyObject *module = PyModule_Create(&definition);
  PyObject *type = module ? PyType_FromSpec(&spec) : NULL;
  if (!type || PyModule_AddType(module, (PyTypeObject *)type) < 0) Py_CLEAR(module);
  Py_XDECREF(type);
  return module;
}
