// Prints the word of each expression on standard input.
#include <js/CompilationAndEvaluation.h>
#include <js/Initialization.h>
#include <js/SourceText.h>
#include <jsapi.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

int main() {
  static JSClass global_class = {"global", JSCLASS_GLOBAL_FLAGS, &JS::DefaultGlobalClassOps};
  if (!JS_Init()) return 1;
  JSContext *cx = JS_NewContext(JS::DefaultHeapMaxBytes);
  if (!cx || !JS::InitSelfHostedCode(cx)) return 1;
  JS::RealmOptions options;
  JS::RootedObject global(
      cx, JS_NewGlobalObject(cx, &global_class, nullptr, JS::FireOnNewGlobalHook, options));
  JSAutoRealm realm(cx, global);

  for (std::string line; std::getline(std::cin, line);) {
    JS::SourceText<mozilla::Utf8Unit> source;
    JS::RootedValue value(cx);
    if (!source.init(cx, line.data(), line.size(), JS::SourceOwnership::Borrowed) ||
        !JS::Evaluate(cx, JS::CompileOptions(cx), source, &value))
      return 1;
    std::printf("%016lx\n", value.asRawBits());
  }
  std::fflush(stdout);
  std::_Exit(0);  // There is nothing to gain from an orderly shutdown.
}
