#include <stdlib.h>
#include <unwind.h>

/* An exception of no known language. */
void raise_exception(void) {
  static struct _Unwind_Exception exception;
  _Unwind_RaiseException(&exception);
  abort();
}
