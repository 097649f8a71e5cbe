#!/bin/bash
# A job that outlasts its time limit and preemption:
#     sbatch slurm-job.sh -in melt.in [OPTION]...
# Add your site's account, partition and modules.
#SBATCH --job-name=duomd
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=04:00:00
# The ranks get USR1 this many seconds before the limit, which must be enough for a checkpoint.
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append

readonly STOPPED=75 # duomd's exit status if there is more to do
readonly MOST_RESTARTS=100

export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK OMP_PLACES=cores OMP_PROC_BIND=close

# Each rank sees one GPU, near its cores. A job keeps its ID when it is requeued; to go on in a new
# job, set CHECKPOINT to the old one's file.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --gpu-bind=single:1 \
    duomd --checkpoint "${CHECKPOINT:-job-$SLURM_JOB_ID.checkpoint}" "$@"
status=$?

if ((status == STOPPED && ${SLURM_RESTART_COUNT:-0} < MOST_RESTARTS)); then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
