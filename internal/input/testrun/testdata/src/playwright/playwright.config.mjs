export default { retries: 1, workers: 1, projects: [{ name: "chromium" }, { name: "webkit" }] };
