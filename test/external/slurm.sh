#!/usr/bin/env bash
# Starts a one-node Slurm in the folder $1, and runs until its input closes. Run it under `unshare -n`, so that it has
# a network of its own: it takes jobs without authentication.
set -euo pipefail
ip link set lo up
ip link add inside type veth peer name other
ip address add 10.77.0.1/24 dev inside
ip link set inside up

mkdir "$1/state" "$1/spool"
echo "CgroupPlugin=cgroup/v1" >"$1/cgroup.conf"
cat >"$1/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$1/state
SlurmdSpoolDir=$1/spool
SlurmctldPidFile=$1/slurmctld.pid
SlurmdPidFile=$1/slurmd.pid
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
CONF
export SLURM_CONF="$1/slurm.conf"
slurmctld -D >"$1/slurmctld.log" 2>&1 &
slurmd -D >"$1/slurmd.log" 2>&1 &
trap 'kill $(jobs -p); wait' EXIT
timeout 60 bash -c 'until sinfo -h -o %t 2>/dev/null | grep -qx idle; do sleep 0.3; done'
echo ready
cat >/dev/null
