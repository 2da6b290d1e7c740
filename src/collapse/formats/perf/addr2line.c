#include "collapse/formats/perf/addr2line.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static bool is_elf_file(const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return false;
    char magic[4] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool is_elf = file >= 0 && read(file, magic, sizeof magic) == sizeof magic &&
                  memcmp(magic, "\177ELF", sizeof magic) == 0;
    if (file >= 0)
        close(file);
    return is_elf;
}

static bool spawn(pid_t *pid, const char *module, int channel)
{
    const char *arguments[] = {"addr2line", "-a", "-i", "-f", "-s", "-C", "-e", module, NULL};
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return false;
    bool spawned =
        posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO) == 0 &&
        posix_spawnp(pid, arguments[0], &actions, NULL, (char **)arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    return spawned;
}

/* A socket, unlike a pipe, can be written to without a SIGPIPE if the process has died. */
static void start(struct addr2line *addr2line, struct addr2line_process *process,
                  const char *module)
{
    int ends[2];
    if (addr2line->is_missing || !is_elf_file(module) ||
        socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    if (spawn(&process->pid, module, ends[1]))
        process->answers = fdopen(ends[0], "r");
    else
        addr2line->is_missing = true;
    close(ends[1]);
    if (!process->answers)
        close(ends[0]);
}

static FILE *process_for(struct addr2line *addr2line, struct span module)
{
    size_t known = intern_count(&addr2line->modules);
    if (!vec_extend(&addr2line->processes, known + 1)) {
        addr2line->names.failed = true;
        return NULL;
    }
    uint32_t id = intern_add(&addr2line->modules, module);
    if (id == known)
        start(addr2line, &addr2line->processes.at[id], intern_key(&addr2line->modules, id).at);
    return addr2line->processes.at[id].answers;
}

static struct span read_line(struct addr2line *addr2line, FILE *answers)
{
    ssize_t size = getline(&addr2line->line, &addr2line->line_capacity, answers);
    return size > 0 ? span_trim((struct span){addr2line->line, (size_t)size}) : SPAN("");
}

static bool is_address(struct span line)
{
    return span_strip_prefix(&line, "0x") && span_all(line, is_hex_digit);
}

/* An answer is the address, then a name and a place for each function. */
static void read_answer(struct addr2line *addr2line, FILE *answers)
{
    struct buffer *names = &addr2line->names;
    struct span line = read_line(addr2line, answers);
    while (line.size && (line = read_line(addr2line, answers)).size && !is_address(line)) {
        bool is_known = !span_is(line, "??");
        if (is_known)
            buffer_add(names, line);
        line = read_line(addr2line, answers);
        if (is_known && addr2line->shows_places) {
            buffer_add_char(names, ':');
            buffer_add(names, span_head(line, span_find(line, " (discriminator")));
        }
        if (is_known)
            buffer_add_char(names, '\n');
    }
}

/* Nothing marks the end of an answer, so each question is followed by this one, to be echoed. */
#define LAST_QUESTION "\nffffffffffffffff\n"

static void ask(struct addr2line *addr2line, FILE *answers, const char *questions)
{
    size_t size = strlen(questions);
    if (send(fileno(answers), questions, size, MSG_NOSIGNAL) != (ssize_t)size)
        return;
    read_answer(addr2line, answers);
    read_line(addr2line, answers);
    read_line(addr2line, answers);
}

static bool is_symbol_character(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '.';
}

struct span addr2line_look_up(struct addr2line *addr2line, const struct perf_frame *frame)
{
    /* addr2line would take a longer line for two questions. */
    char questions[96 + sizeof LAST_QUESTION];
    buffer_clear(&addr2line->names);
    FILE *answers = process_for(addr2line, frame->module);
    if (!answers)
        return SPAN("");
    snprintf(questions, sizeof questions, "%jx" LAST_QUESTION, (uintmax_t)frame->address);
    ask(addr2line, answers, questions);

    /* The address may be of the running program and not of its file. The symbol is of both. */
    struct span place = {frame->symbol.at, frame->symbol.size + frame->offset.size};
    if (!addr2line->names.size && frame->offset.size &&
        span_all(frame->symbol, is_symbol_character) &&
        place.size <= sizeof questions - sizeof LAST_QUESTION) {
        snprintf(questions, sizeof questions, "%.*s" LAST_QUESTION, (int)place.size, place.at);
        ask(addr2line, answers, questions);
    }
    return buffer_span(&addr2line->names);
}

bool addr2line_close(struct addr2line *addr2line)
{
    bool had_memory = !addr2line->names.failed && !addr2line->modules.failed;
    for (size_t i = 0; i < addr2line->processes.count; i++) {
        const struct addr2line_process *process = &addr2line->processes.at[i];
        if (process->answers)
            fclose(process->answers);
        if (process->pid)
            waitpid(process->pid, NULL, 0);
    }
    intern_free(&addr2line->modules);
    vec_free(&addr2line->processes);
    buffer_free(&addr2line->names);
    free(addr2line->line);
    return had_memory;
}
