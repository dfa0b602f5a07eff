/* A double as text that reads back exactly, without needless digits: 0.1,
   not 0.10000000000000001. */
#ifndef HOST_CLI_NUMBER_TEXT_H
#define HOST_CLI_NUMBER_TEXT_H

typedef struct number_text {
    char text[32];
} number_text;

number_text format_number(double value);

#endif
