/* The tasks that add schedules and run them. */
#include "pipeline/disk.h"
#include "pipeline/schedule/schedule.h"
#include "pipeline/schedule/tick.h"
#include "web/work/tasks.h"

GBytes *task_add_schedule(const Order *order, GError **error)
{
    json_t *schedule = schedule_add(order->run, order->input, true, error);
    if (!schedule)
        disk_note_data(order->account, NULL); /* bars may have been fetched on the way */
    return task_output(schedule);
}

GBytes *task_tick(const Order *order, GError **error G_GNUC_UNUSED)
{
    return task_output(tick_schedule(order->input, TICK_DUE));
}
