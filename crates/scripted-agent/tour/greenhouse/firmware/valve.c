#include <stdint.h>

#define SETTLE_MS 40

uint32_t millis(void);
void relay_open(uint8_t valve);

static uint32_t last_command;

void on_command(uint8_t valve) {
    if (millis() - last_command < SETTLE_MS)
        return; /* the relay is still switching */
    last_command = millis();
    relay_open(valve);
}
