/* Prints the word of each expression on standard input. A JSValueRef is the word itself. */
#include <JavaScriptCore/JavaScript.h>
#include <stdio.h>

int main(void) {
  JSGlobalContextRef context = JSGlobalContextCreate(NULL);
  char line[4096];
  while (fgets(line, sizeof line, stdin)) {
    JSStringRef source = JSStringCreateWithUTF8CString(line);
    printf("%016lx\n", (unsigned long)JSEvaluateScript(context, source, NULL, NULL, 1, NULL));
    JSStringRelease(source);
  }
}
