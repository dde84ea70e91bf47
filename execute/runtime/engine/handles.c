#include "execute/runtime/engine/handles.h"

typedef struct {
    const char *class_name;
    PyTypeObject *type;
    Handle **objects;
    size_t room;
} Handles;

static Handles orders = {"Order"}, trades = {"Trade"};

static PyObject *handle_of(Handles *handles, Id id)
{
    if (id >= handles->room) {
        size_t room = 2 * (size_t)id + 64;
        Handle **larger = realloc(handles->objects, room * sizeof(Handle *));
        if (!larger)
            return PyErr_NoMemory();
        memset(larger + handles->room, 0, (room - handles->room) * sizeof(Handle *));
        handles->objects = larger;
        handles->room = room;
    }
    handles->type = handles->type ?: (PyTypeObject *)imported("account", handles->class_name);
    if (!handles->objects[id] && handles->type) {
        Handle *made = (Handle *)handles->type->tp_alloc(handles->type, 0);
        if (!made)
            return NULL;
        made->id = id;
        PyObject_GC_UnTrack(made); /* only a reset frees it */
        handles->objects[id] = made;
    }
    return Py_XNewRef((PyObject *)handles->objects[id]);
}

PyObject *handles_order(Id ticket, PyObject *tag)
{
    PyObject *order = handle_of(&orders, ticket);
    if (order && tag)
        ((Handle *)order)->tag = Py_NewRef(tag);
    return order;
}

PyObject *handles_tag(Id ticket)
{
    const Handle *order = ticket < orders.room ? orders.objects[ticket] : NULL;
    return Py_NewRef(order && order->tag ? order->tag : Py_None);
}

/* A script may have kept one, and its id would be out of range for the next broker. */
static void retire(Handles *handles)
{
    for (size_t id = 0; id < handles->room; id++)
        if (handles->objects[id]) {
            handles->objects[id]->id = 0;
            Py_CLEAR(handles->objects[id]->tag);
            Py_CLEAR(handles->objects[id]);
        }
}

PyObject *handles_trade(Id lot)
{
    return handle_of(&trades, lot);
}

void handles_reset(void)
{
    retire(&orders);
    retire(&trades);
}
