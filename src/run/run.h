/* What the rest of src/run may ask of the run. */
#ifndef IOT_RUN_H
#define IOT_RUN_H

/* This process will not be the one to end the run. */
void iot_run_disown(void);

#endif
