/* Stands in for a profiler. NVTX loads it from NVTX_INJECTION64_PATH, and it writes what
   it hears. */
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <stdio.h>
#include <string.h>

char nvtx_record[1024];

static void append(const char *before, const char *text, const char *after) {
    const size_t used = strlen(nvtx_record);
    snprintf(nvtx_record + used, sizeof nvtx_record - used, "%s%s%s", before, text, after);
}

static nvtxDomainHandle_t create_domain(const char *name) {
    return (nvtxDomainHandle_t)strdup(name);
}

static int push(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *range) {
    append("[", (const char *)domain, " ");
    append("", range->message.ascii, "");
    return 0;
}

static int pop(nvtxDomainHandle_t domain) {
    (void)domain;
    append("", "", "]");
    return 0;
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
    const NvtxExportTableCallbacks *callbacks = get_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable table;
    unsigned size;
    if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size))
        return 0;
    *table[NVTX_CBID_CORE2_DomainCreateA] = (NvtxFunctionPointer)create_domain;
    *table[NVTX_CBID_CORE2_DomainRangePushEx] = (NvtxFunctionPointer)push;
    *table[NVTX_CBID_CORE2_DomainRangePop] = (NvtxFunctionPointer)pop;
    return 1;
}
