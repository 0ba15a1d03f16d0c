package workload

// Limit enters the least that the machine needs for the job.
func (j *Job) Limit() *Contender { return nil }
