/* Runs RegDesk in the Python that lies in runtime\ beside this program.

   It is built twice. regdesk.com has a console, and is what a prompt finds for "regdesk".
   RegDesk.exe has none. To open the window, it starts a second copy of itself and watches it,
   so that whatever goes wrong, however early, leaves a log and shows a dialog. */

#define _WIN32_WINNT 0x0A00
#include <windows.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

enum { LONGEST = 32768, TOLD = 2 };
static wchar_t self[LONGEST];

static wchar_t *joined(const wchar_t *first, const wchar_t *second)
{
    return wcscat(wcscpy(calloc(wcslen(first) + wcslen(second) + 1, sizeof *first), first), second);
}

static int run_python(int count, wchar_t **words)
{
    wchar_t *home = _wcsdup(self);
    *wcsrchr(home, L'\\') = 0;
    wchar_t *runtime = joined(home, L"\\runtime");

    /* Neither PATH nor the folder of a double-clicked file may supply a library. */
    AddDllDirectory(runtime);
    HMODULE python = LoadLibraryExW(joined(runtime, L"\\" PYTHON_DLL), NULL,
                                    LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    int (*python_main)(int, wchar_t **) = python ? (void *)GetProcAddress(python, "Py_Main") : NULL;
    if (!python_main) {
        fprintf(stderr, "RegDesk could not load runtime\\" PYTHON_DLL " (Windows error %lu).\n"
                        "Install it again, or unpack the whole of its zip file.\n", GetLastError());
        return 1;
    }
    wchar_t *first[] = {self, L"-I", L"-B", joined(runtime, L"\\entry.py"), self};
    int added = ARRAYSIZE(first);
    wchar_t **arguments = calloc(added + count, sizeof *arguments);
    memcpy(arguments, first, sizeof first);
    memcpy(arguments + added, words + 1, (count - 1) * sizeof *words);
    return python_main(added + count - 1, arguments);
}

#ifdef WINDOWED
static const wchar_t WATCHED[] = L"REGDESK_WATCHED";

static BOOL is_command(const wchar_t *word)
{
    return *word == L'-' || !wcscmp(word, L"run") || !wcscmp(word, L"inspect")
        || !wcscmp(word, L"self-test");
}

static HANDLE open_log(const wchar_t *variable, const wchar_t **path)
{
    const wchar_t *base = _wgetenv(variable);
    if (!base)
        return INVALID_HANDLE_VALUE;
    wchar_t *folder = joined(base, L"\\RegDesk");
    CreateDirectoryW(folder, NULL);
    *path = joined(folder, L"\\start.log");
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileW(*path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                       CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
}

/* The exit status of the second copy, or Windows's reason for not starting it. */
static DWORD run_watched(HANDLE log)
{
    STARTUPINFOW how = {.cb = sizeof how};
    if (log != INVALID_HANDLE_VALUE) {
        how.dwFlags = STARTF_USESTDHANDLES;
        how.hStdOutput = how.hStdError = log;
    }
    PROCESS_INFORMATION copy;
    SetEnvironmentVariableW(WATCHED, L"1");
    if (!CreateProcessW(self, _wcsdup(GetCommandLineW()), NULL, NULL, TRUE, 0, NULL, NULL, &how,
                        &copy))
        return HRESULT_FROM_WIN32(GetLastError());
    AllowSetForegroundWindow(copy.dwProcessId);
    /* Explorer shows a busy pointer until this process has asked for a message. */
    MSG message;
    WaitForInputIdle(copy.hProcess, 10000);
    PostMessageW(NULL, WM_NULL, 0, 0);
    GetMessageW(&message, NULL, 0, 0);

    DWORD status = 1;
    WaitForSingleObject(copy.hProcess, INFINITE);
    GetExitCodeProcess(copy.hProcess, &status);
    return status;
}

static int watch(void)
{
    const wchar_t *path = NULL;
    HANDLE log = open_log(L"LOCALAPPDATA", &path);
    if (log == INVALID_HANDLE_VALUE)
        log = open_log(L"TEMP", &path);
    DWORD status = run_watched(log), written;
    if (status == 0 || status == TOLD || GetSystemMetrics(SM_SHUTTINGDOWN))
        return status;

    char line[80];
    WriteFile(log, line, sprintf(line, "RegDesk ended with status 0x%lX.\r\n", status), &written, NULL);
    const wchar_t *details = log == INVALID_HANDLE_VALUE
        ? L"No log could be written. To see the cause, run \"regdesk self-test\" at a prompt."
        : joined(L"The details are in ", path);
    MessageBoxW(NULL, joined(L"RegDesk could not start, or stopped unexpectedly.\n\n"
                             L"If you were working, open it again to recover your work. "
                             L"If it will not open, it needs to be installed again.\n\n", details),
                L"RegDesk could not run", MB_ICONERROR | MB_SETFOREGROUND);
    return status;
}
#endif

int wmain(int count, wchar_t **words)
{
    GetModuleFileNameW(NULL, self, LONGEST);
#ifdef WINDOWED
    if (!_wgetenv(WATCHED) && !(count > 1 && is_command(words[1])))
        return watch();
#endif
    return run_python(count, words);
}
