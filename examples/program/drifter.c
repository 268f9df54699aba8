// A Capture the Flag program that drifts towards the enemy's side, and back once it has the flag.
// It picks out the few fields that it needs. A real one would use a JSON library.

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What follows the first `key` in `json`, or "" if there is none.
static const char *after(const char *json, const char *key) {
  const char *found = strstr(json, key);
  return found ? found + strlen(key) : "";
}

int main(void) {
  static const char *const MOVES[] = {"up", "down", "left", "right"};
  const double haste = atof(after(getenv("TILTYARD_PARAMS"), "\"haste\":"));
  srand(strtoul(getenv("TILTYARD_SEED"), NULL, 10));

  char *line = NULL;
  size_t room = 0;
  while (getline(&line, &room, stdin) > 0) {
    if (!strstr(line, "\"type\":\"your_turn\"")) continue;
    const char *you = after(line, "\"you\":");
    const bool is_west = *after(you, "\"team\":\"") == 'w';
    const bool is_carrying = *after(you, "\"carrying\":") == 't';
    const char *onwards = is_west != is_carrying ? "right" : "left";
    printf("{\"action\": \"%s\"}\n", rand() < haste * RAND_MAX ? onwards : MOVES[rand() % 4]);
    fflush(stdout);
  }
  free(line);
  return 0;
}
