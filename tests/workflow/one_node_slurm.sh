#!/usr/bin/env bash
# Run a command beside a one-node Slurm that only it can see. Needs root, slurm-wlm, munge and iproute2.
# Start it under `unshare --net --mount --pid --fork --mount-proc`: the network is then loopback alone, the
# machine's own Slurm settings are hidden and untouched, and the daemons end with the command.
set -euo pipefail
[ $$ -eq 1 ] || { echo "Start this under unshare; see its first lines." >&2; exit 2; }

ip link set lo up
ip address add 127.0.0.2/8 dev lo
mount -t tmpfs none /etc/slurm
state=/etc/slurm/state
mkdir -p $state/{controller,node}
host=$(hostname -s)

cat >/etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=test Nodes=ALL Default=YES State=UP
CONF
echo CgroupPlugin=cgroup/v1 >/etc/slurm/cgroup.conf

head -c 1024 /dev/urandom >$state/munge.key
chmod 600 $state/munge.key
munged --force --key-file $state/munge.key --socket $state/munge.socket --pid-file $state/munge.pid \
    --log-file $state/munge.log --seed-file $state/munge.seed
slurmctld -c
slurmd -N "$host"
for _ in $(seq 60); do
    [ "$(sinfo --noheader --format %t)" = idle ] && break
    sleep 0.5
done

"$@"
squeue --noheader --states all --format "slurm job %k %T"
