@echo off
title perceptmap
if not exist "%~dp0python\python.exe" (
  echo Unpack the zip first: right-click it and choose Extract All. Then start perceptmap from the new folder.
  pause
  exit /b 1
)
echo Starting perceptmap. Your browser will open; the first start takes longest.
"%~dp0perceptmap.exe" app %*
if errorlevel 1 if not errorlevel 130 pause
