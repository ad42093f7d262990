/* Stand-ins for three libraries that Windows 10 has and wine 8 lacks or crashes in.
   They go into the wine prefix of the acceptance test. They are never shipped. */

#include <windows.h>
#include <ntsecapi.h>

#define FAILS(name) __declspec(dllexport) void *name(void) { return NULL; }

#if defined(icuuc) /* Qt asks it only for unusual text encodings. */
FAILS(UCNV_FROM_U_CALLBACK_SUBSTITUTE)
FAILS(UCNV_TO_U_CALLBACK_SUBSTITUTE)
FAILS(ucnv_cbFromUWriteUChars)
FAILS(ucnv_cbToUWriteUChars)
FAILS(ucnv_close)
FAILS(ucnv_getFromUCallBack)
FAILS(ucnv_getMaxCharSize)
FAILS(ucnv_getName)
FAILS(ucnv_getToUCallBack)
FAILS(ucnv_open)
FAILS(ucnv_reset)
FAILS(ucnv_setFromUCallBack)
FAILS(ucnv_setToUCallBack)
FAILS(ucnv_toUCountPending)
FAILS(ucnv_toUnicode)
#elif defined(mscms) /* The screen's colour profile. */
FAILS(CloseColorProfile)
FAILS(GetColorProfileFromHandle)
FAILS(OpenColorProfileW)
FAILS(WcsCreateIccProfile)

/* Qt watches this key for a change of profile. Wine 8 may call the watcher back after Qt has
   cancelled it and waited, which crashes some exits. With no key there is no watcher. */
BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void *unused)
{
    if (reason == DLL_PROCESS_ATTACH) {
        GetDesktopWindow(); /* wine makes the key anew as its desktop starts */
        RegDeleteTreeA(HKEY_LOCAL_MACHINE, "SYSTEM\\CurrentControlSet\\Control\\Class\\"
                                           "{4d36e96e-e325-11ce-bfc1-08002be10318}");
    }
    return TRUE;
}
#elif defined(bcryptprimitives) /* Random numbers, for Rust's hash tables in calamine. */
__declspec(dllexport) BOOL ProcessPrng(void *bytes, SIZE_T count)
{
    return RtlGenRandom(bytes, count);
}
#endif
