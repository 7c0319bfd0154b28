/* A helper has low descriptors open for moments. If the program closed one, as by closing all that
 * it may have, the helper would go on to use or close whatever got that number next. So helpers'
 * work and such closing take turns. Neither waits long for the other, and errno is kept. */
#ifndef IOT_GATE_H
#define IOT_GATE_H

/* Around a helper's work. Calls nest. */
void iot_gate_begin_work(void);
void iot_gate_end_work(void);

/* Around the program's closing. */
void iot_gate_begin_closing(void);
void iot_gate_end_closing(void);

/* In the child of a fork. */
void iot_gate_forget(void);

#endif
