package proc

import "os"

// usageOf knows nothing, since Windows would give the figures of the shell alone.
func usageOf(*os.ProcessState) Usage { return Usage{} }
