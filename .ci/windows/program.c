/* Programs for check.py to judge. The first argument picks one. Standard output is in text mode,
   as a learner's is, so every line ends in CRLF. */
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* Holds a file open so that no other process can open it, until this one ends. */
static void hold(const char *path) {
  CreateFileA(path, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
  Sleep(120000);
}

static int exists(const char *path) { return GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES; }

static void start_self(const char *mode, const char *argument) {
  char path[MAX_PATH];
  GetModuleFileNameA(NULL, path, sizeof path);
  _spawnl(_P_NOWAIT, path, "program", mode, argument, NULL);
}

int main(int count, char **arguments) {
  const char *mode = arguments[1], *argument = count > 2 ? arguments[2] : "";
  if (!strcmp(mode, "print")) {
    puts(argument);
  } else if (!strcmp(mode, "print-cp949")) {
    puts("\xC1\xA4\xB4\xE4: 4");
  } else if (!strcmp(mode, "log-cp949")) {
    fputs("\xC1\xA4\xB4\xE4\n", stderr);
    puts("4");
  } else if (!strcmp(mode, "crash")) {
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    TerminateProcess(GetCurrentProcess(), STATUS_ACCESS_VIOLATION);
  } else if (!strcmp(mode, "allocate")) {
    volatile char *block = malloc(200 << 20);
    for (int at = 0; at < 200 << 20; at += 4096) block[at] = 1;
    Sleep(120000);
  } else if (!strcmp(mode, "child-allocates")) {
    start_self("allocate", NULL);
    Sleep(120000);
  } else if (!strcmp(mode, "hold")) {
    hold(argument);
  } else if (!strcmp(mode, "leave-child") || !strcmp(mode, "hang-with-child")) {
    start_self("hold", argument);
    while (!exists(argument)) Sleep(10);
    if (!strcmp(mode, "hang-with-child")) Sleep(120000);
    puts("4");
  } else if (!strcmp(mode, "is-held")) {
    HANDLE file = CreateFileA(argument, GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
    puts(file != INVALID_HANDLE_VALUE ? "no" : GetLastError() == ERROR_SHARING_VIOLATION ? "yes" : "missing");
  } else {
    return 2;
  }
  return 0;
}
