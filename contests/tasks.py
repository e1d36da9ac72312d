from annotation.jobs.run import job_task
from contests.jobs import POOL_TASK, RESCORE_TASK, SCORE_TASK, rescore, score_run
from contests.pooling import pool

score_run_task = job_task(SCORE_TASK)(score_run)
rescore_task = job_task(RESCORE_TASK)(rescore)
pool_task = job_task(POOL_TASK)(pool)
