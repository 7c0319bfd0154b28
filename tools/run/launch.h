/* iotimes run. */
#ifndef IOT_TOOLS_LAUNCH_H
#define IOT_TOOLS_LAUNCH_H

/* Becomes the program that `words` name after their options, or returns the exit status. */
int launch(char **words);

#endif
