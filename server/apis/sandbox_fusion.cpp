#include <algorithm>
#include <chrono>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "checker/support/base64.h"
#include "server/apis/apis.h"
#include "server/apis/execution.h"
#include "server/apis/fields.h"
#include "server/json_body.h"

namespace gavel::server {
namespace {

// SandboxFusion runs Java with -ea, and benchmarks rely on it for their tests.
constexpr std::string_view java_with_assertions = R"(public class GavelStart {
    public static void main(String[] arguments) throws Throwable {
        ClassLoader.getSystemClassLoader().setDefaultAssertionStatus(true);
        Main.main(arguments);
    }
}
)";

// From each name as the client wrote it to the file's name in the working folder.
using FetchedNames = std::map<std::string, std::string>;

std::string name_in_working_folder(const std::string& written) {
    std::string name = Path(written).lexically_normal().string();
    if (!is_safe_name(name) || name.ends_with('/'))
        throw InputError(in_quotes(written) + " is not a file inside the working folder");
    return name;
}

std::vector<NamedFile> files_to_restore(RequestFields& fields) {
    std::vector<NamedFile> files;
    const nlohmann::json* const given = fields.find("files");
    if (given == nullptr) return files;
    fields.attempt("files", [&] {
        if (!given->is_object()) throw InputError("must be an object of names and contents");
        for (const auto& file : given->items()) {
            if (file.value().is_null() || contains(file.key(), "IGNORE_THIS_FILE")) continue;
            const auto content = [&] {
                if (!file.value().is_string()) throw InputError("it is not base64");
                return from_base64(file.value().get_ref<const std::string&>());
            };
            files.push_back({name_in_working_folder(file.key()), in_context(in_quotes(file.key()), content)});
        }
    });
    return files;
}

FetchedNames names_to_fetch(RequestFields& fields) {
    FetchedNames names;
    const nlohmann::json* const given = fields.find("fetch_files");
    if (given == nullptr) return names;
    fields.attempt("fetch_files", [&] {
        if (!given->is_array() || !std::ranges::all_of(*given, &nlohmann::json::is_string))
            throw InputError("must be a list of names");
        for (const nlohmann::json& name : *given) {
            const auto& written = name.get_ref<const std::string&>();
            names[written] = name_in_working_folder(written);
        }
    });
    return names;
}

Duration timeout_in(RequestFields& fields, const std::string& name, Duration most) {
    const auto seconds = fields.number(name, 0.001, in_seconds(most));
    return seconds ? scaled(std::chrono::seconds(1), *seconds) : std::min<Duration>(std::chrono::seconds(10), most);
}

// It is of use only if the fields have no faults.
PipelineJob run_code_job(RequestFields& fields, const Languages& languages, const JobLimits& limits) {
    for (const char* const required : {"code", "language"}) {
        if (fields.find(required) == nullptr) fields.refuse(required, "Field required");
    }
    const Language* language = nullptr;
    if (const auto name = fields.text("language"))
        fields.attempt("language", [&] { language = &languages.named(*name); });
    if (language == nullptr) return {};

    std::string code = fields.text("code").value_or("");
    std::vector<NamedFile> files = files_to_restore(fields);
    std::string stem = "gavel_main";  // SandboxFusion draws a name, so none of the client's files has it
    if (language->name == "php") {    // SandboxFusion adds the tag
        code = trim(code).starts_with("<?") ? std::string(trim(code)) : "<?php " + code;
    } else if (language->name == "java") {
        std::erase_if(files, [](const NamedFile& file) { return file.name == "Main.java"; });
        if (std::ranges::any_of(files, [](const NamedFile& file) { return file.name.ends_with(".jar"); }))
            fields.refuse("files", "a .jar cannot be put on the class path");
        files.push_back({"Main.java", std::exchange(code, java_with_assertions)});
        stem = "GavelStart";
    }
    PipelineJob job =
        execution_job(*language, stem, std::move(code), fields.text("stdin").value_or(""), std::move(files));
    job.wall_limit = timeout_in(fields, "run_timeout", std::min(limits.time, limits.wall));
    job.time_limit = limits.time;  // threads may use more of the processor's time than of the clock's
    const Duration to_compile = timeout_in(fields, "compile_timeout", limits.wall);
    if (!is_interpreted(*language)) job.compile_limit = std::min(to_compile, limits.time);
    const double memory = fields.number("memory_limit_MB", -1, static_cast<double>(limits.memory.mib())).value_or(-1);
    job.memory_limit = memory >= 1 ? mebibytes(static_cast<std::uint64_t>(memory)) : limits.memory;
    job.output_limit = limits.output;
    job.processes = limits.processes;
    return job;
}

// In the shape of FastAPI's.
Response validation_errors(const RequestFields& fields) {
    nlohmann::ordered_json detail;
    for (const RequestFields::Fault& fault : fields.faults()) {
        detail.push_back({{"type", "value_error"},
                          {"loc", nlohmann::ordered_json::array({"body", fault.field})},
                          {"msg", fault.message}});
    }
    return json_response({{"detail", detail}}, 422);
}

nlohmann::ordered_json command_result(bool timed_out, const nlohmann::ordered_json& seconds, int return_code,
                                      const std::string& output, const std::string& errors) {
    return {{"status", timed_out ? "TimeLimitExceeded" : "Finished"},
            {"execution_time", seconds},
            {"return_code", timed_out ? nlohmann::ordered_json() : nlohmann::ordered_json(return_code)},
            {"stdout", output},
            {"stderr", errors}};
}

Response run_code_response(const JobResult& result, const Languages& languages, const FetchedNames& fetched) {
    using End = Execution::End;
    const Execution run = execution_of(result, 0, languages);
    nlohmann::ordered_json body{{"status", run.end == End::exited && run.code == 0 ? "Success" : "Failed"},
                                {"message", run.message},
                                {"compile_result", nullptr},
                                {"run_result", nullptr},
                                {"executor_pod_name", nullptr},
                                {"files", nlohmann::ordered_json::object()}};
    if (run.end == End::fault) {
        body["status"] = "SandboxError";
        return json_response(body);
    }
    if (!is_interpreted(languages.named(result.language))) {
        const int status = run.end == End::not_compiled ? 1 : 0;
        body["compile_result"] = command_result(false, in_seconds(result.compile_time), status, "", result.compile_log);
    }
    if (run.end != End::not_compiled) {
        body["run_result"] = command_result(run.end == End::timed_out, in_seconds(run.wall),
                                            run.end == End::signalled ? -run.code : run.code, run.output, run.errors);
    }
    for (const auto& [written, name] : fetched) {
        const auto file = std::ranges::find(run.files, name, &NamedFile::name);
        if (file != run.files.end()) body["files"][written] = to_base64(file->content);
    }
    return json_response(body);
}

void run_code(JobService& service, const Request& request, const Reply& reply) {
    const nlohmann::json body = parse_object(request.body);
    const Languages& languages = service.engine().languages;
    RequestFields fields(body);
    PipelineJob job = run_code_job(fields, languages, service.limits().job);
    FetchedNames fetched = names_to_fetch(fields);
    if (!fields.faults().empty()) return reply->send(validation_errors(fields));
    for (const auto& [written, name] : fetched) job.fetch_files.push_back(name);
    service.run(std::move(job), reply, [&languages, fetched = std::move(fetched)](const JobResult& result) {
        return run_code_response(result, languages, fetched);
    });
}

}  // namespace

void add_sandbox_fusion(Routes& routes, JobService& service) {
    routes.add("POST", "/run_code",
               [&service](const Request& request, const Reply& reply) { run_code(service, request, reply); });
    routes.add("GET", "/v1/ping", [](const Request&) { return Response{200, R"("pong")"}; });
}

}  // namespace gavel::server
